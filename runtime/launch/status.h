/* What kernels hand back besides arrays: results, faults and printed text. */
#ifndef GPCC_LAUNCH_STATUS_H
#define GPCC_LAUNCH_STATUS_H

#include "devices/device.h"
#include "launch/math_errors.h"
#include "launch/printout.h"
#include "memory/pool.h"

#include <gpcc/runtime.h>

enum {
    MAX_WATCHED = 32,
    MAX_NAMED_ARRAYS = 64
};

/* A loop in flight that may fault. */
typedef struct {
    const struct gpcc_site *site;
    const char *names[MAX_NAMED_ARRAYS];
} Watched;

typedef struct {
    /* Kernels write faults and results straight into pinned memory, which saves a copy after the wait. */
    char *pinned;
    size_t pinned_size;
    Watched *watched; /* fault k is for loop k */
    size_t watched_count;
    size_t result_count; /* that have not been folded */
    Block counter, partials, log;
    MathErrors math_errors;
    const struct gpcc_site *last_launched;
    /* Of the run at hand: how its first launch failed, after which it launches nothing. */
    DeviceStatus failure;
    bool has_launched;
} Status;

/* Fills in call->status for kernels with these flags, of at most this many blocks. Fails for lack of
   memory. */
bool gpcc_prepare_status(Session *session, struct gpcc_call *call, long flags, size_t blocks);
/* Before each launch that reduces. */
void gpcc_expect_result(Session *session, struct gpcc_call *call);
/* Waits, if there are results, and folds them into the call's. */
void gpcc_fold_results(Session *session, struct gpcc_call *call);
/* After a wait: takes over the call's fault from gpcc_report_faults. */
struct gpcc_fault gpcc_take_fault(Session *session, const struct gpcc_call *call);
/* Ends the program if a kernel that has finished has faulted. */
void gpcc_report_faults(Session *session);
_Noreturn void gpcc_report_range_fault(const struct gpcc_site *site, const char *array);

/* Waits, and adds what the kernels printed. Returns false if the log has overflowed. */
bool gpcc_read_log(Session *session, Printout *printout);
/* A run that does not stand may race. */
void gpcc_drop_race(const Session *session);
/* Ends the program if the device has noticed a race. */
void gpcc_report_race(Session *session, const struct gpcc_site *site);

size_t gpcc_status_pinned_bytes(void);
void gpcc_free_status(Session *session);

#endif
