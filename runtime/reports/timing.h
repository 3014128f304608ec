/* Times kernels with events, which are read later, so that profiling does not make the host wait. */
#ifndef GPCC_REPORTS_TIMING_H
#define GPCC_REPORTS_TIMING_H

#include "devices/device.h"
#include "reports/profile.h"

enum {
    MAX_TIMINGS = 128
};

typedef struct {
    struct {
        DeviceEvent *start, *end; /* made at first need */
        Loop *loop;
        double queued; /* by the host's clock */
    } items[MAX_TIMINGS];
    size_t count;
} Timings;

/* Around a launch. */
void gpcc_begin_timing(Session *session, Loop *loop);
void gpcc_end_timing(Session *session);
/* Waits for the kernels, and hands their times to the profile. */
void gpcc_collect_timings(Session *session);
void gpcc_free_timings(Session *session);

#endif
