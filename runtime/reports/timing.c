#include "reports/timing.h"

#include "session.h"
#include "support/settings.h"

void gpcc_begin_timing(Session *session, Loop *loop)
{
    Timings *timings = &session->timings;
    if (!gpcc_settings.measures)
        return;
    if (timings->count == MAX_TIMINGS)
        gpcc_collect_timings(session);
    size_t next = timings->count;
    if (!timings->items[next].start) {
        ON_DEVICE(session, create_event, true, &timings->items[next].start);
        ON_DEVICE(session, create_event, true, &timings->items[next].end);
    }
    timings->items[next].loop = loop;
    timings->items[next].queued = gpcc_profile_clock();
    ON_STREAM(session, record_event, timings->items[next].start);
}

void gpcc_end_timing(Session *session)
{
    if (gpcc_settings.measures)
        ON_STREAM(session, record_event, session->timings.items[session->timings.count++].end);
}

void gpcc_collect_timings(Session *session)
{
    Timings *timings = &session->timings;
    for (size_t i = 0; i < timings->count; i++) {
        double seconds = 0, delay = 0;
        ON_DEVICE(session, seconds_between, timings->items[i].start, timings->items[i].end, &seconds);
        /* The first found the stream about idle, which ties the device's clock to the host's. */
        if (gpcc_settings.trace_path && i > 0)
            ON_DEVICE(session, seconds_between, timings->items[0].start, timings->items[i].start, &delay);
        gpcc_record_kernel(timings->items[i].loop, timings->items[0].queued + delay, seconds);
    }
    timings->count = 0;
}

void gpcc_free_timings(Session *session)
{
    for (size_t i = 0; i < MAX_TIMINGS && session->timings.items[i].start; i++) {
        ON_DEVICE(session, destroy_event, session->timings.items[i].start);
        ON_DEVICE(session, destroy_event, session->timings.items[i].end);
    }
}
