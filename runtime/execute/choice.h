/* Where GP_DEVICE=auto runs a loop. It decides from counts, never from clocks, so that two runs agree. */
#ifndef GPCC_EXECUTE_CHOICE_H
#define GPCC_EXECUTE_CHOICE_H

#include "coherence/footprint.h"

typedef enum {
    ON_ONE_THREAD,
    ON_ALL_THREADS,
    ON_THE_DEVICE
} Place;

typedef struct {
    Place place;
    const char *reason;
} Choice;

/* Why the original loop is best whatever its footprint, or null. Nothing is on the device. */
const char *gpcc_rule_out(Account *account, const struct gpcc_call *call, size_t pointers_last_time);
Choice gpcc_choose_place(DeviceContext *context, const Footprint *footprint, const struct gpcc_call *call,
                         bool may_use_device);
/* How many of its threads run at full speed at once. */
double gpcc_busy_threads(const struct gpcc_kernel *kernel);
/* How long the kernels would take once launched, to go through this many bytes. */
double gpcc_busy_seconds(const struct gpcc_call *call, double bytes);
/* In seconds, on a machine with a few cores. */
double gpcc_threads_would_save(const struct gpcc_call *call);
bool gpcc_repays_threads(double savings);
/* Whether the original loop may run in place of checks that cost too much. */
bool gpcc_may_decline(void);
/* How long host threads take for the loop, for its trial's marks, and to go through this much memory. */
double gpcc_work_seconds(const struct gpcc_call *call, int threads);
double gpcc_mark_seconds(const struct gpcc_call *call, int threads);
double gpcc_pass_seconds(size_t bytes, int threads);
/* Whether they are to run it, if that takes these further seconds. */
bool gpcc_threads_repay(const struct gpcc_call *call, int threads, double seconds);

#endif
