/* The kernel's list of the process's mappings. */
#ifndef GPCC_OBJECTS_MAPPINGS_H
#define GPCC_OBJECTS_MAPPINGS_H

#include "support/ranges.h"

typedef struct {
    Range range;
    bool is_readable, is_writable, is_shared;
    bool is_special; /* reading it may fault, or have an effect */
    bool is_drivers; /* one of the many that CUDA's driver makes */
    unsigned long device, inode, offset;
} Mapping;

typedef struct {
    Mapping *items; /* in order of address; the caller frees them */
    size_t count, capacity;
} Mappings;

/* Takes as long as hundreds of system calls. Fails if no file descriptor is free, or /proc is missing. */
bool gpcc_read_mappings(Mappings *mappings);

#endif
