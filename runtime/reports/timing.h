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
        LoopProfile *loop;
        double queued; /* by the host's clock */
    } items[MAX_TIMINGS];
    size_t count;
} Timings;

/* Around a launch. */
DeviceStatus gpcc_start_timer(Timings *timings, DeviceStream *stream, LoopProfile *loop);
DeviceStatus gpcc_stop_timer(Timings *timings, DeviceStream *stream);
/* Waits for the kernels, and hands their times to the profile. */
DeviceStatus gpcc_collect_timings(Timings *timings, Device *device);
DeviceStatus gpcc_free_timings(Timings *timings, Device *device);

#endif
