/* Gathers the figures for GP_PROFILE and GP_TRACE. Without either, these functions do nothing. */
#ifndef GPCC_REPORTS_PROFILE_H
#define GPCC_REPORTS_PROFILE_H

#include "devices/device.h"

#include <stdint.h>

typedef enum {
    RAN_SEQUENTIALLY,
    RAN_ON_THREADS,
    RAN_ON_DEVICE,
    RAN_KINDS
} Ran;

enum {
    REASON_SIZE = 200
};

/* What emptied the device between two loops. */
typedef struct {
    const struct gpcc_site *site; /* null if nothing is known */
    enum {
        BY_HOST_LOOP,
        BY_UNKNOWN_CODE,
        BY_MANY_ACCESSES
    } cause;
} Interruption;

typedef struct {
    const struct gpcc_site *site;
    long runs[RAN_KINDS];
    char reasons[RAN_KINDS][REASON_SIZE]; /* the latest of each kind */
    long launches, trials;
    long threads; /* the most that had work in one launch */
    double kernel_seconds, host_seconds, copy_seconds;
    size_t bytes_to_device, bytes_to_host;
    double bytes_touched; /* by all its runs */
    /* Runs that found the device empty, though the one before had used the same arrays. */
    long cold_repeats;
    uintptr_t arrays_signature;
    Interruption interruption; /* just before the last cold start */
} LoopProfile;

typedef struct {
    const char *array;
    size_t bytes;
    bool is_upload;
    double start;
    const struct gpcc_site *served, *last_launched; /* the statement at hand, and the latest loop; or null */
    const struct gpcc_site *cause;                  /* another host statement that is to blame, or null */
    bool is_in_scope;
} CopyRecord;

/* The copies of one array that one host statement has forced. */
typedef struct {
    const struct gpcc_site *site;
    const char *array;
    bool is_escape; /* the statement is code that was not analysed */
    long count;
    size_t bytes_to_device, bytes_to_host;
    double seconds;
} ForcedCopies;

typedef struct {
    struct {
        LoopProfile **items;
        size_t count, capacity;
    } loops;
    struct {
        ForcedCopies *items;
        size_t count, capacity;
    } forced;
    size_t bytes_to_device, bytes_to_host;
    const Device *device; /* null unless one was opened */
    double start_seconds; /* that this took */
    size_t peak_device_bytes;
    size_t peak_pinned_bytes; /* besides those of transfers */
} Profile;

/* Seconds, or 0 if nothing is measured. */
double gpcc_profile_clock(void);

void gpcc_add_to_profile(LoopProfile *loop);
void gpcc_record_start(const Device *device, double start);
/* How much is in use now. */
void gpcc_record_device_bytes(size_t bytes);
void gpcc_record_pinned_bytes(size_t bytes);
void gpcc_record_footprint(LoopProfile *loop, size_t bytes);
void gpcc_record_interruption(Interruption interruption);
void gpcc_record_cold_start(LoopProfile *loop, const struct gpcc_call *call);
void gpcc_record_run(LoopProfile *loop, Ran ran, const char *reason);
void gpcc_record_launch(LoopProfile *loop, long threads);
void gpcc_record_trial(LoopProfile *loop);
void gpcc_record_tasks(LoopProfile *loop, double start);
void gpcc_record_kernel(LoopProfile *loop, double start, double seconds);
void gpcc_record_copy(const CopyRecord *record);

#endif
