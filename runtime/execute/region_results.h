/* The results of a region's fused kernels. They stay on the device for the later ones, and each has an echo
   in pinned memory, so that the host waits only once. */
#ifndef GPCC_EXECUTE_REGION_RESULTS_H
#define GPCC_EXECUTE_REGION_RESULTS_H

#include "coherence/context.h"

/* Sets call->launch->earlier. Fails for lack of memory. */
bool gpcc_prepare_region_results(DeviceContext *context, const struct gpcc_call *call);
/* Before and after the launch of a fused kernel that reduces. */
void gpcc_expect_region_result(DeviceContext *context, const struct gpcc_call *call);
void gpcc_note_region_result(DeviceContext *context);
/* Waits for the last one that reduces, and folds this one's result into the call's. */
void gpcc_fold_region_result(DeviceContext *context, const struct gpcc_call *call);
void gpcc_free_region_results(DeviceContext *context);

#endif
