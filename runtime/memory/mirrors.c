#include "memory/mirrors.h"

#include "support/message.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Inside a scope, a later loop often wants the rim of an array too. Each side gets this share spare. */
    RIM_SHARE = 100,
    /* A mirror that has had to move gets more, so that growing step by step takes linear time. */
    GROWTH_SHARE = 8,
    MAX_SPARE_BYTES = 32 << 20
};

Mirror *gpcc_find_mirror(const Mirrors *mirrors, Range range)
{
    size_t i = gpcc_ranges_find(&mirrors->ranges, range.begin);
    return i < mirrors->ranges.count && contains(mirrors->ranges.items[i], range) ? mirrors->items[i] : NULL;
}

/* Puts 'mirror', unless it is null, in place of those from 'first' to before 'last'. */
static void replace(Mirrors *mirrors, size_t first, size_t last, Mirror *mirror)
{
    Ranges *ranges = &mirrors->ranges;
    size_t next = first + (mirror != NULL), later = ranges->count - last;
    if (!mirror && first == last)
        return;
    ranges->items = gpcc_reserve(ranges->items, &ranges->capacity, next + later, sizeof *ranges->items);
    mirrors->items = gpcc_reserve(mirrors->items, &mirrors->capacity, next + later, sizeof *mirrors->items);
    memmove(ranges->items + next, ranges->items + last, later * sizeof *ranges->items);
    memmove(mirrors->items + next, mirrors->items + last, later * sizeof *mirrors->items);
    ranges->count = next + later;
    if (mirror) {
        ranges->items[first] = mirror->range;
        mirrors->items[first] = mirror;
    }
}

static void fetch_range(Session *session, Mirror *mirror, Range range)
{
    range = intersect(range, mirror->range);
    const Ranges set = only_range(&range);
    gpcc_fetch(session, mirror, &set);
}

/* Removes those in a range that were last used before 'time', and that giving up the range leaves empty. */
static void remove_mirrors(Session *session, Range range, unsigned long time, bool keeps_data)
{
    Mirrors *mirrors = &session->mirrors;
    size_t kept = gpcc_ranges_find(&mirrors->ranges, range.begin), last = kept;
    FOR_MIRRORS_IN (i, mirrors, range) {
        Mirror *mirror = mirrors->items[i];
        last = i + 1;
        if (mirror->last_use < time) {
            if (keeps_data)
                fetch_range(session, mirror, range);
            gpcc_forget(session, mirror, range);
            if (mirror->valid.count == 0) {
                gpcc_destroy_mirror(session, mirror);
                continue;
            }
        }
        mirrors->ranges.items[kept] = mirror->range;
        mirrors->items[kept++] = mirror;
    }
    replace(mirrors, kept, last, NULL);
}

void gpcc_evict_mirrors(Session *session, Range range)
{
    remove_mirrors(session, range, -1UL, true);
}

void gpcc_discard_mirrors(Session *session, Range range)
{
    remove_mirrors(session, range, -1UL, false);
}

void gpcc_evict_older(Session *session, unsigned long time)
{
    remove_mirrors(session, ALL_MEMORY, time, true);
}

bool gpcc_make_room(Session *session, size_t size, Block *block)
{
    const Mirrors *mirrors = &session->mirrors;
    while (!gpcc_take_block(session, size, block)) {
        unsigned long oldest = mirrors->clock;
        for (size_t i = 0; i < mirrors->ranges.count; i++) {
            if (mirrors->items[i]->last_use < oldest)
                oldest = mirrors->items[i]->last_use;
        }
        if (oldest == mirrors->clock)
            return false;
        gpcc_evict_older(session, oldest + 1 + (mirrors->clock - oldest) / 4);
    }
    return true;
}

/* Device and host addresses agree in their low bits, so that the data is aligned alike. */
static Range room_for(Range range, size_t share)
{
    size_t spare = gpcc_in_scope && gpcc_settings.memory_limit == SIZE_MAX ? range_size(range) / share : 0;
    if (spare > MAX_SPARE_BYTES)
        spare = MAX_SPARE_BYTES;
    uintptr_t begin = range.begin > spare ? range.begin - spare : 0;
    return (Range){begin / BLOCK_ALIGNMENT * BLOCK_ALIGNMENT, range.end + spare};
}

static Mirror *make_mirror(Session *session, Range range, Range room, bool has_twin)
{
    Mirror *mirror = gpcc_allocate(sizeof *mirror);
    mirror->range = range;
    mirror->room = room;
    if (gpcc_make_room(session, range_size(room), &mirror->block) &&
        (!has_twin || gpcc_make_room(session, range_size(room), &mirror->twin)))
        return mirror;
    gpcc_destroy_mirror(session, mirror);
    return NULL;
}

static Mirror *enlarge(Session *session, Range range, const struct gpcc_array *array)
{
    Mirrors *mirrors = &session->mirrors;
    Range whole = range;
    size_t parts = 0;
    bool has_twin = false;
    FOR_MIRRORS_IN (i, mirrors, range) {
        Mirror *part = mirrors->items[i];
        whole = join(whole, part->range);
        has_twin |= part->exposed.count > 0;
        part->last_use = mirrors->clock;
        parts++;
    }
    size_t first = gpcc_ranges_find(&mirrors->ranges, whole.begin);
    if (parts == 1 && contains(mirrors->items[first]->room, whole)) {
        mirrors->ranges.items[first] = mirrors->items[first]->range = whole;
        return mirrors->items[first];
    }

    Mirror *mirror = make_mirror(session, whole, room_for(whole, parts ? GROWTH_SHARE : RIM_SHARE), has_twin);
    if (!mirror)
        return NULL;
    mirror->name = array->name;
    mirror->origin = (uintptr_t)array->base;
    first = gpcc_ranges_find(&mirrors->ranges, whole.begin); /* making room may have removed others */
    for (size_t i = first; i < first + parts; i++) {
        gpcc_absorb(session, mirror, mirrors->items[i]);
        gpcc_destroy_mirror(session, mirrors->items[i]);
    }
    replace(mirrors, first, first + parts, mirror);
    return mirror;
}

Mirror *gpcc_place(Session *session, Range range, const struct gpcc_array *array)
{
    Mirror *mirror = gpcc_find_mirror(&session->mirrors, range);
    if (!mirror)
        mirror = enlarge(session, range, array);
    if (mirror)
        gpcc_mark_in_use(&session->mirrors, mirror);
    return mirror;
}

void gpcc_free_mirrors(Mirrors *mirrors)
{
    gpcc_ranges_free(&mirrors->ranges);
    free(mirrors->items);
}
