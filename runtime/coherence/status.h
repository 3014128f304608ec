/* Where the kernels on a stream leave results, faults and printed text. Any wait may find a fault there. */
#ifndef GPCC_COHERENCE_STATUS_H
#define GPCC_COHERENCE_STATUS_H

#include "coherence/pool.h"

enum {
    MAX_WATCHED = 32,
    MAX_NAMED_ARRAYS = 64
};

/* A loop in flight that may fault. */
typedef struct {
    const struct gpcc_site *site;
    const char *names[MAX_NAMED_ARRAYS];
} Watched;

/* See math_errors.h. */
typedef struct {
    Block record;
    unsigned long launches;   /* since the last collection */
    int earlier;              /* the last value that the host has stored in errno, or 0 */
    unsigned long overridden; /* the launches before that */
} MathErrors;

/* The results of a region's fused kernels, which the later ones read on the device. */
typedef struct {
    Block results; /* a slot for each */
    char *echoes;  /* the same, in pinned memory */
    DeviceEvent *reduced;
    bool is_awaited; /* the latest record of that event */
} RegionResults;

typedef struct {
    /* Kernels write faults and results straight into pinned memory, which saves a copy after the wait. */
    char *pinned;
    size_t pinned_size;
    Watched *watched; /* fault k is for loop k */
    size_t watched_count;
    size_t result_count; /* that have not been folded */
    Block counter, partials, log;
    MathErrors math_errors;
    RegionResults region;
    const struct gpcc_site *last_launched;
    /* Of the run at hand: how its first launch failed, after which it launches nothing. */
    DeviceStatus failure;
    bool has_launched;
} Status;

static inline struct gpcc_fault *faults_of(const Status *status)
{
    return (struct gpcc_fault *)status->pinned;
}

/* Ends the program if a kernel that has finished has faulted. */
void gpcc_report_faults(const Status *status);
_Noreturn void gpcc_report_range_fault(const struct gpcc_site *site, const char *array);

#endif
