#include "reports/timing.h"

#include "support/settings.h"

DeviceStatus gpcc_start_timer(Timings *timings, DeviceStream *stream, LoopProfile *loop)
{
    Device *device = stream->device;
    if (timings->count == MAX_TIMINGS)
        DEVICE_TRY(gpcc_collect_timings(timings, device));
    size_t next = timings->count;
    if (!timings->items[next].start) {
        DEVICE_TRY(device->operations->create_event(device, true, &timings->items[next].start));
        DEVICE_TRY(device->operations->create_event(device, true, &timings->items[next].end));
    }
    timings->items[next].loop = loop;
    timings->items[next].queued = gpcc_profile_clock();
    return device->operations->record_event(stream, timings->items[next].start);
}

DeviceStatus gpcc_stop_timer(Timings *timings, DeviceStream *stream)
{
    return stream->device->operations->record_event(stream, timings->items[timings->count++].end);
}

DeviceStatus gpcc_collect_timings(Timings *timings, Device *device)
{
    const DeviceOperations *operations = device->operations;
    for (size_t i = 0; i < timings->count; i++) {
        double seconds = 0, delay = 0;
        DeviceEvent *start = timings->items[i].start;
        DEVICE_TRY(operations->seconds_between(device, start, timings->items[i].end, &seconds));
        /* The first found the stream about idle, which ties the device's clock to the host's. */
        if (gpcc_settings.trace_path && i > 0)
            DEVICE_TRY(operations->seconds_between(device, timings->items[0].start, start, &delay));
        gpcc_record_kernel(timings->items[i].loop, timings->items[0].queued + delay, seconds);
    }
    timings->count = 0;
    return DEVICE_OK;
}

DeviceStatus gpcc_free_timings(Timings *timings, Device *device)
{
    for (size_t i = 0; i < MAX_TIMINGS && timings->items[i].start; i++) {
        DEVICE_TRY(device->operations->destroy_event(device, timings->items[i].start));
        DEVICE_TRY(device->operations->destroy_event(device, timings->items[i].end));
    }
    return DEVICE_OK;
}
