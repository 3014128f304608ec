/* x86 loads and stores at any address, and a GPU faults unless the address suits the type. An access is
   proved to be aligned, given a base that the runtime tests; or else it is marked, and tests its own address.
 */
#ifndef GPCC_LOWER_UNALIGNED_H
#define GPCC_LOWER_UNALIGNED_H

#include "lower/lowering.h"

/* What kernels take the object's base to be a multiple of. */
long base_alignment(const Nest *nest, const Object *object);
/* Before lower_memory. */
void mark_unaligned_accesses(Lowering *lowering);

#endif
