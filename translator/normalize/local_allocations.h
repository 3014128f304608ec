/* Memory that an iteration allocates becomes a variable-length array, of which each thread has its own.
   Such an array lasts for the whole iteration, whatever block declares it. */
#ifndef GPCC_NORMALIZE_LOCAL_ALLOCATIONS_H
#define GPCC_NORMALIZE_LOCAL_ALLOCATIONS_H

#include "ir/ir.h"

void localise_allocations(Stmt *body);
/* Whether the statement, which may be NULL, declares such an array. */
bool is_allocation(const Stmt *declaration);

#endif
