/* The results of a region's fused kernels. They stay on the device for the later ones, and each has an echo
   in pinned memory, so that the host waits only once. */
#ifndef GPCC_LAUNCH_AHEAD_H
#define GPCC_LAUNCH_AHEAD_H

#include "session.h"

/* Sets call->earlier. Fails for lack of memory. */
bool gpcc_prepare_stage(Session *session, struct gpcc_call *call);
/* Before and after the launch of a stage that reduces. */
void gpcc_expect_stage_result(Session *session, struct gpcc_call *call);
void gpcc_note_stage_result(Session *session);
/* Waits for the last one that reduces, and folds this one's result into the call's. */
void gpcc_fold_stage_result(Session *session, struct gpcc_call *call);
void gpcc_free_ahead(Session *session);

#endif
