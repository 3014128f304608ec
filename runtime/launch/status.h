/* What kernels hand back besides arrays: results, faults and printed text. */
#ifndef GPCC_LAUNCH_STATUS_H
#define GPCC_LAUNCH_STATUS_H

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
    const struct gpcc_site *last_launched;
} Status;

/* Fills in call->status for kernels with these flags, of at most this many blocks. Fails for lack of
   memory. */
bool gpcc_prepare_status(Session *session, struct gpcc_call *call, long flags, size_t blocks);
/* Before each launch that reduces. */
void gpcc_expect_result(Session *session, struct gpcc_call *call);
/* Waits, if there are results, and folds them into the call's. */
void gpcc_fold_results(Session *session, struct gpcc_call *call);
/* Waits, and takes over the call's fault from gpcc_report_faults. */
struct gpcc_fault gpcc_take_fault(Session *session, const struct gpcc_call *call);
/* Ends the program if a kernel that has finished has faulted. */
void gpcc_report_faults(Session *session);
/* Ends the program as the fault asks. */
_Noreturn void gpcc_act_on_fault(Session *session, const struct gpcc_call *call, struct gpcc_fault fault);

/* Waits, and returns what the call's kernels printed, for free; null if nothing. */
char *gpcc_read_log(Session *session, size_t *size, bool *has_overflowed);
void gpcc_print_log(const char *records, size_t size);

size_t gpcc_status_pinned_bytes(void);
void gpcc_free_status(Session *session);

#endif
