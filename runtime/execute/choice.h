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
/* How long the kernels would take once launched, to go through this many bytes. */
double gpcc_busy_seconds(const struct gpcc_call *call, double bytes);
/* In seconds, on a machine with a few cores. */
double gpcc_threads_would_save(const struct gpcc_call *call);
bool gpcc_repays_threads(double savings);
/* How long the host's trial would take. */
double gpcc_trial_seconds(const struct gpcc_call *call, bool is_speculative, int threads);

#endif
