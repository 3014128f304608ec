/* The table of live allocations. */
#ifndef GPCC_OBJECTS_ALLOCATIONS_H
#define GPCC_OBJECTS_ALLOCATIONS_H

#include "support/ranges.h"

void gpcc_record_allocation(uintptr_t begin, size_t size);
/* Returns the size that was recorded, or 0. */
size_t gpcc_erase_allocation(uintptr_t begin);
/* Unless it is thorough, the search may miss an allocation that does not begin at 'address'. */
Range gpcc_look_up_allocation(uintptr_t address, bool is_thorough);

#endif
