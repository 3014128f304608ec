/* Large copies and fills between marked loops. Where their data is on the device, the device does them. */
#include "coherence/device_copies.h"
#include "execute/thread.h"
#include "support/caller.h"

#include <string.h>

static bool is_mostly_on_device(const DeviceCopies *device_copies, Range range)
{
    size_t bytes = 0;
    FOR_DEVICE_COPIES_IN(i, device_copies, range)
    {
        bytes += range_size(intersect(device_copies->ranges.items[i], range));
    }
    return bytes > range_size(range) / 2;
}

/* Null if the host had better do the work. */
static DeviceCopy *place(DeviceContext *context, Range range)
{
    const DeviceCopies *device_copies = &context->device_copies;
    if (!is_mostly_on_device(device_copies, range))
        return NULL;
    const DeviceCopy *first = device_copies->items[gpcc_ranges_find(&device_copies->ranges, range.begin)];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const struct gpcc_array array = {.name = first->name, .base = (void *)first->origin};
    return gpcc_place(context, range, &array);
}

static void note_written(DeviceContext *context, DeviceCopy *copy, Range range)
{
    const Ranges set = only_range(&range);
    gpcc_note_written(copy, &set);
    gpcc_forget_reaches(&context->reaches, range);
    context->is_busy = true;
}

static bool copy_on_device(DeviceContext *context, Range to, Range from)
{
    if (overlap(to, from) || !is_mostly_on_device(&context->device_copies, from) || !place(context, to))
        return false;
    DeviceCopy *source = place(context, from);
    /* Placing one may have joined the two. */
    DeviceCopy *target = gpcc_find_device_copy(&context->device_copies, to);
    if (!source || !target)
        return false;
    const Ranges set = only_range(&from);
    gpcc_provide(context, source, &set, SOURCE_READABLE);
    ON_STREAM(context, copy, COPY_WITHIN_DEVICE, device_address(target, to.begin),
              device_address(source, from.begin), range_size(to));
    note_written(context, target, to);
    return true;
}

static bool fill_on_device(DeviceContext *context, Range range, unsigned char byte)
{
    DeviceCopy *target = place(context, range);
    if (!target)
        return false;
    ON_STREAM(context, fill, device_address(target, range.begin), byte, range_size(range));
    note_written(context, target, range);
    return true;
}

static bool may_use_device(size_t size)
{
    return gpcc_resident && gpcc_in_scope && size >= GPCC_BULK_BYTES;
}

void *gpcc_memmove(struct gpcc_site *site, void *to, const void *from, unsigned long size)
{
    const Caller caller = suspend_caller();
    const bool is_done = may_use_device(size) && copy_on_device(gpcc_serve(site, __builtin_frame_address(0)),
                                                                range_at(to, size), range_at(from, size));
    resume_caller(caller);
    if (is_done)
        return to;
    gpcc_touch_bytes(site, from, (long)size, GPCC_READ);
    gpcc_touch_bytes(site, to, (long)size, GPCC_WRITE);
    return memmove(to, from, size);
}

void *gpcc_memset(struct gpcc_site *site, void *to, int byte, unsigned long size)
{
    const Caller caller = suspend_caller();
    const bool is_done = may_use_device(size) && fill_on_device(gpcc_serve(site, __builtin_frame_address(0)),
                                                                range_at(to, size), (unsigned char)byte);
    resume_caller(caller);
    if (is_done)
        return to;
    gpcc_touch_bytes(site, to, (long)size, GPCC_WRITE);
    return memset(to, byte, size);
}
