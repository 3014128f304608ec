/* Memory that one block allocates and frees becomes a local array, of which each thread has its own. */
#ifndef GPCC_TRANSFORM_LOCAL_ALLOCATIONS_H
#define GPCC_TRANSFORM_LOCAL_ALLOCATIONS_H

#include "ir/ir.h"

void localise_allocations(Stmt *body);

#endif
