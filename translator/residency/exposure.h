/* Which of a unit's arrays are out of the reach of the device, or of code that was not analysed. */
#ifndef GPCC_RESIDENCY_EXPOSURE_H
#define GPCC_RESIDENCY_EXPOSURE_H

#include "ir/ir.h"

typedef struct Exposure Exposure;

/* 'loops' (of Stmt) are those that are offloaded. */
Exposure *find_exposure(const Unit *unit, const List *loops);
/* Whether the variable's own bytes may ever be on the device. */
bool may_be_on_device(const Exposure *exposure, const Variable *variable);
/* Whether this unit shows a way for them to get there. Only for remarks. */
bool is_seen_on_device(const Exposure *exposure, const Variable *variable);
bool is_stack_allocator(const Function *function);
/* Of Variable: arrays, and pointers to allocations, that are in scope at this offset of the function, and
   that the code there (of Expr) cannot reach, whatever it calls. */
List spared_variables(const Exposure *exposure, const Function *function, int offset, const List *code);
/* Whether the expression shows that it points into the variable, or to where that points. */
bool points_into(const Expr *pointer, const Variable *variable);

#endif
