/* For each piece of memory that simulated kernels touch, who touched it last. Called under the lock. */
#ifndef GPCC_DEVICES_SIM_SHADOW_H
#define GPCC_DEVICES_SIM_SHADOW_H

#include "order.h"

#include <stddef.h>

typedef struct {
    Access writer;
    Access readers[2]; /* if several are not ordered among themselves, two stand for them all */
} Cell;

/* Neighbours, each for 'width' bytes. They last until the next call. */
typedef struct {
    Cell *first;
    size_t count, width;
} Cells;

/* The cells of exactly the first few of these bytes. None if out of memory. */
Cells gpcc_shadow_cells(uintptr_t address, size_t size);

#endif
