/* Library calls during which other code may look at the program's memory: exit handlers, signal handlers,
   other threads, and streams that are made of memory. */
#ifndef GPCC_BACKEND_HOST_OBSERVERS_H
#define GPCC_BACKEND_HOST_OBSERVERS_H

#include "backend/host/host_accesses.h"

/* Whether such code may run, though the statement goes on. */
bool may_be_observed(const Expr *call);
/* Puts an escape, or a test that leads to one, before each such call. Comes after all other changes to the
   text of host code. */
void escape_before_observers(Scopes *scopes);
/* Tells the runtime of the unit's threads, handlers and mappings. */
void write_expectations(Glue *glue, const Linkage *linkage);

#endif
