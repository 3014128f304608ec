/* One run of a marked loop, and the ways to carry it out. */
#ifndef GPCC_LAUNCH_JOB_H
#define GPCC_LAUNCH_JOB_H

#include "launch/loop.h"
#include "session.h"

typedef struct {
    Session *session;
    struct gpcc_call *call;
    Loop *loop;
    long flags;           /* of all its kernels together */
    const void *identity; /* the result record as it came */
    const char *reason;   /* why it runs where it does */
    char text[200];       /* room for a reason that names arrays */

    /* On a device */
    long copy_count;           /* the most threads that there are copies of arrays for */
    Block copies, map, totals; /* null where not needed */
    Blocks backups;            /* for each array, what a tentative run overwrites */
} Job;

typedef enum {
    RUN_DONE,
    RUN_NO_MEMORY, /* nothing has happened */
    RUN_UNDONE     /* nothing has happened, and job->reason says why the original loop must run */
} Outcome;

/* host_run.c */
Outcome gpcc_run_on_host(Job *job, int threads);

/* device_run.c */
Outcome gpcc_run_on_device(Job *job);
/* Queues the kernels for the iterations in a window. */
void gpcc_launch_window(Job *job, Window window);
/* The whole sequence for the session's footprint: copies, kernels and bookkeeping. */
Outcome gpcc_run_window(Job *job, Window window, bool may_undo);

/* placement.c: the footprint's way onto the device. Those that return false do so for lack of memory. */

/* Gives each array its mirror, its device address and its bounds, and builds the map. */
bool gpcc_place_arrays(Job *job);
typedef enum {
    USES_WHOLE = 1, /* and what pointers lead to */
    USES_WINDOWED = 2,
    USES_ALL = USES_WHOLE | USES_WINDOWED
} UseFilter;
void gpcc_provide_inputs(Job *job, UseFilter filter);
bool gpcc_expose_outputs(Job *job);
void gpcc_commit_outputs(Job *job);
/* Whether a use's bytes all go back as they are, with no twin. */
bool gpcc_is_sure_write(const Use *use);
/* Evicts what may not stay on the device even inside a scope. */
void gpcc_evict_stack(Job *job);

/* backup.c */
bool gpcc_back_up(Job *job);
void gpcc_end_backup(Job *job, bool restores);

/* shape.c */
LaunchShape gpcc_choose_shape(const Job *job, const struct gpcc_kernel *kernel, Kernel *loaded,
                              Window window);

/* copies.c: a version of an array for each thread */

/* The bytes that one thread's copies of all arrays take. */
size_t gpcc_copy_bytes(const Job *job);
/* How many threads, up to 'wanted', get copies within 'budget'. At least one. */
long gpcc_affordable_copies(const Job *job, long wanted, size_t budget);
/* 'memory' has room for 'count' times gpcc_copy_bytes, and is aligned like a block. */
void gpcc_lay_out_copies(const Job *job, char *memory, long count);
void gpcc_set_copy_count(const Job *job, long count);

/* pipeline.c: uploads, kernels and downloads at once. The arrays have been placed. */
long gpcc_count_chunks(const Job *job);
void gpcc_run_pipeline(Job *job, long chunks);
void gpcc_free_pipeline(Session *session);

/* steps.c: a scheduled loop whose arrays are in place, on the device if 'threads' is 0 */
void gpcc_run_steps(Job *job, int threads);

/* waves.c: both are true of a loop that is no wavefront */
bool gpcc_waves_suit_device(const Job *job);
bool gpcc_waves_suit_threads(const Job *job);

/* tiles.c: a loop whose data is larger than the device */
Outcome gpcc_run_in_tiles(Job *job);

/* Whether the loop's iterations can be run a window at a time. Copies of arrays are folded after each. */
static inline bool has_window(const Job *job)
{
    for (long i = 0; i < job->call->kernel_count; i++) {
        if (job->call->kernels[i].window_axis < 0 && !(job->call->kernels[i].flags & GPCC_FINISHES))
            return false;
    }
    return !job->session->footprint.is_narrowed;
}

static inline Window nth_window(long iterations, long length, long number)
{
    long begin = number * length;
    return (Window){begin, iterations - begin < length ? iterations : begin + length};
}

#endif
