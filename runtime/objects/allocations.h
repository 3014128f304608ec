/* The table of live allocations. It is linked only into programs that name gpcc_track_allocations, so
   these functions may be null. */
#ifndef GPCC_OBJECTS_ALLOCATIONS_H
#define GPCC_OBJECTS_ALLOCATIONS_H

#include "support/ranges.h"

__attribute__((weak)) void gpcc_record_allocation(uintptr_t begin, size_t size);
/* Returns the size that was recorded, or 0. */
__attribute__((weak)) size_t gpcc_erase_allocation(uintptr_t begin);
__attribute__((weak)) Range gpcc_look_up_allocation(uintptr_t address);

#endif
