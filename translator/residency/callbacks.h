/* Functions of a unit that run when no statement of it calls them: signal handlers, and allocators. */
#ifndef GPCC_RESIDENCY_CALLBACKS_H
#define GPCC_RESIDENCY_CALLBACKS_H

#include "ir/ir.h"

/* Whether it looks like a handler. One may interrupt the runtime, so it must not call it. */
bool may_handle_signals(const Function *function);
/* Whether it looks like one by more than its type and its having an address. */
bool uses_signal_flags(const Function *function);
/* Whether any of the units (of Unit) does. */
bool installs_handlers(const List *program);
/* A handler that the units (of Unit) install, and that may read or write an array; or NULL. */
const Function *find_reading_handler(const List *program);
void remark_on_handler(const Function *handler);
/* Or cancels them: the runtime must be told. */
bool starts_threads(const Unit *unit);
/* Of Function: those that replace or wrap 'malloc' and its kin, with all that they call. The runtime calls
   them too, so they must not call it, and what they touch cannot be reported ahead. */
List allocator_functions(const Unit *unit);

#endif
