/* Large copies and fills between marked loops. Where their data is on the device, the device does them. */
#include "launch/thread.h"
#include "memory/mirrors.h"
#include "support/caller.h"

#include <string.h>

static bool is_mostly_on_device(const Mirrors *mirrors, Range range)
{
    size_t bytes = 0;
    FOR_MIRRORS_IN (i, mirrors, range) {
        bytes += range_size(intersect(mirrors->ranges.items[i], range));
    }
    return bytes > range_size(range) / 2;
}

/* Null if the host had better do the work. */
static Mirror *place(Session *session, Range range)
{
    const Mirrors *mirrors = &session->mirrors;
    if (!is_mostly_on_device(mirrors, range))
        return NULL;
    const Mirror *first = mirrors->items[gpcc_ranges_find(&mirrors->ranges, range.begin)];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const struct gpcc_array array = {.name = first->name, .base = (void *)first->origin};
    return gpcc_place(session, range, &array);
}

static void note_written(Session *session, Mirror *mirror, Range range)
{
    const Ranges set = only_range(&range);
    gpcc_note_written(mirror, &set);
    gpcc_forget_reaches(&session->reaches, range);
    session->is_busy = true;
}

static bool copy_on_device(Session *session, Range to, Range from)
{
    if (overlap(to, from) || !is_mostly_on_device(&session->mirrors, from) || !place(session, to))
        return false;
    Mirror *source = place(session, from);
    /* Placing one may have joined the two. */
    Mirror *target = gpcc_find_mirror(&session->mirrors, to);
    if (!source || !target)
        return false;
    const Ranges set = only_range(&from);
    gpcc_provide(session, source, &set, SOURCE_READABLE);
    ON_STREAM(session, copy, COPY_WITHIN_DEVICE, device_address(target, to.begin),
              device_address(source, from.begin), range_size(to));
    note_written(session, target, to);
    return true;
}

static bool fill_on_device(Session *session, Range range, unsigned char byte)
{
    Mirror *target = place(session, range);
    if (!target)
        return false;
    ON_STREAM(session, fill, device_address(target, range.begin), byte, range_size(range));
    note_written(session, target, range);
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
