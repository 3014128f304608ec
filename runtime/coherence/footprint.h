/* The host memory that a statement touches, worked out from its accesses. */
#ifndef GPCC_COHERENCE_FOOTPRINT_H
#define GPCC_COHERENCE_FOOTPRINT_H

#include "coherence/device_copy.h"
#include "coherence/reach.h"
#include "objects/objects.h"

typedef struct {
    long begin, end;
} Window;

/* One access, or several that adjoin, to an array that is not reached through memory. */
typedef struct {
    Box box;
    long array;
    long flags;       /* as for an access; GPCC_AT_MOST goes with GPCC_UNBOUNDED */
    ExtentKind kind;  /* of what a vague box was fitted to; EXTENT_NONE if it may spill out of its object */
    uintptr_t anchor; /* an address that is in its object, or near it */
    bool is_windowed; /* its box depends on the window */
} Use;

/* One for each array. */
typedef struct {
    Range copied;           /* from its first byte to its last on the device */
    Range touched, written; /* likewise, for the test for overlap */
    DeviceCopy *copy;
} Hull;

typedef struct {
    const struct gpcc_array *arrays;
    struct {
        Use *items;
        size_t count, capacity;
    } uses;
    struct {
        Hull *items;
        size_t count, capacity;
    } hulls;
    Reach *reach; /* null if no pointers are followed; the context's cache owns it */
    /* An unbounded use was cut short of an array that it conflicts with. Only a range check can tell whether
       that was right. */
    bool is_narrowed;
    /* Likewise where a pointer starts no object, and may have been shifted out of its own. This sums up the
       extents that were taken for those, or is zero. */
    uintptr_t guessed_extents;
} Footprint;

static inline bool is_vague(const Use *use)
{
    return use->flags & GPCC_AT_MOST;
}

/* Whether kernels touch the array itself through this use. */
static inline bool is_copied(const Use *use)
{
    return !(use->flags & GPCC_ON_HOST) && (use->flags & (GPCC_READ | GPCC_WRITE));
}

/* The use that an access makes of the memory at 'base'. Its box may be empty. */
void gpcc_resolve_access(Use *use, const void *base, long object_size, const struct gpcc_access *access);
/* Fits a vague use more closely to its object, at the price of system calls. */
void gpcc_refine_use(Use *use);

void gpcc_trace_footprint(DeviceContext *context, Footprint *footprint, const struct gpcc_data *data);
/* The same, but follows no pointers, and is for the iterations in 'window', or all if that is null. */
void gpcc_trace_uses(Footprint *footprint, const struct gpcc_data *data, const Window *window);
void gpcc_measure_hulls(Footprint *footprint);
/* From each array's first byte to its last on the device. */
size_t gpcc_copied_bytes(const Footprint *footprint);
void gpcc_free_footprint(Footprint *footprint);

/* Whether the statement may write any of these bytes. */
bool gpcc_may_write(const Footprint *footprint, const Ranges *set);
/* Whether it reads any bytes of the range that it has not surely written first. */
bool gpcc_may_read(const Footprint *footprint, Range range);

/* Drops the answers that rest on memory which the footprint may write; perhaps its own. */
void gpcc_forget_overwritten_reaches(Reaches *reaches, const Footprint *footprint);

/* Two arrays, which may be the same, that overlap where one is written. */
typedef struct {
    const char *first, *second; /* null if there are none */
} Conflict;

/* May narrow the footprint. */
Conflict gpcc_find_conflict(Footprint *footprint, const struct gpcc_data *data, bool may_narrow);

#endif
