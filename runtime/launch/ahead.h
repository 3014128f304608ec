/* Loops that run before the host reaches them: where their results wait, on the device and for the host. */
#ifndef GPCC_LAUNCH_AHEAD_H
#define GPCC_LAUNCH_AHEAD_H

#include "devices/device.h"
#include "memory/pool.h"

#include <gpcc/runtime.h>

typedef struct {
    long argument, size;
    char bytes[GPCC_AHEAD_VALUE_BYTES];
} KeptValue;

typedef struct {
    struct gpcc_site *site;
    KeptValue values[GPCC_AHEAD_VALUES];
    int value_count;
} DoneLoop;

typedef struct {
    Block results; /* a slot for each stage */
    char *echoes;  /* the same, in pinned memory */
    DeviceEvent *reduced;
    bool is_awaited; /* the latest record of that event */
    DoneLoop done[GPCC_AHEAD_LOOPS];
    int done_count; /* the last gpcc_done_ahead of these are still to be reached */
} Ahead;

/* Sets call->earlier. Fails for lack of memory. */
bool gpcc_prepare_stage(Session *session, struct gpcc_call *call);
/* Before and after the launch of a stage that reduces. */
void gpcc_expect_stage_result(Session *session, struct gpcc_call *call);
void gpcc_note_stage_result(Session *session);
void gpcc_free_ahead(Session *session);

#endif
