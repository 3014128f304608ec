/* Code of this process that may look at the program's memory while a library call runs. */
#ifndef GPCC_API_OBSERVERS_H
#define GPCC_API_OBSERVERS_H

#include "coherence/context.h"

/* Whether a signal handler may read arrays at any moment. */
bool gpcc_is_always_observed(void);
/* A quick test that the next has nothing to do. */
bool gpcc_are_standard_streams_settled(void);
/* Whether using a standard stream may run or wake such code. Gives up device copies of their buffers. */
bool gpcc_are_standard_streams_observed(DeviceContext *context);
/* Unknown code is about to run, and may open streams or install handlers. */
void gpcc_forget_observers(void);

#endif
