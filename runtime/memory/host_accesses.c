#include "memory/host_accesses.h"

#include "memory/math_errors.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Host code that goes through an array element by element gets ever more of it at a time. */
    READS_BEFORE_READING_AHEAD = 8,
    MAX_READ_AHEAD_BITS = 28,
    /* After this many separate writes, the host gets the array to itself. */
    WRITES_BEFORE_EVICTION = 1024,
    FEW_MIRRORS = 64
};

static void fetch(Session *session, Mirror *mirror, const Ranges *set)
{
    Range hull = ranges_hull(set);
    if (!gpcc_is_ahead(mirror, hull))
        return;
    const size_t patience = READS_BEFORE_READING_AHEAD + range_size(mirror->range) / BYTES_PER_FETCH;
    if (++mirror->host_reads <= patience) {
        gpcc_fetch(session, mirror, set);
        return;
    }
    size_t bits = mirror->host_reads - patience + 5;
    size_t ahead = (size_t)1 << (bits < MAX_READ_AHEAD_BITS ? bits : MAX_READ_AHEAD_BITS);
    hull = intersect(mirror->range, (Range){hull.begin > ahead ? hull.begin - ahead : 0, hull.end + ahead});
    /* Sparse accesses, such as the faces of a grid, do not announce a pass over all of it. */
    const Ranges wider = only_range(&hull);
    gpcc_fetch(session, mirror, set->count == 1 ? &wider : set);
}

/* 'set' lies inside the mirror. */
static void touch_mirror(Session *session, Mirror *mirror, const Ranges *set, long flags)
{
    if (flags & (GPCC_READ | GPCC_AT_MOST))
        fetch(session, mirror, set);
    if (!(flags & GPCC_WRITE) || set->count == 0)
        return;
    gpcc_note_host_write(mirror, set);
    mirror->last_write = session->site;
    if (++mirror->host_writes > WRITES_BEFORE_EVICTION && mirror->stale.count > WRITES_BEFORE_EVICTION) {
        const Ranges whole = only_range(&mirror->range);
        gpcc_fetch(session, mirror, &whole);
        gpcc_forget(session, mirror, mirror->range);
    }
}

static void touch_set(Session *session, const Ranges *set, long flags)
{
    const Mirrors *mirrors = &session->mirrors;
    Range hull = ranges_hull(set);
    FOR_MIRRORS_IN (i, mirrors, hull) {
        Mirror *mirror = mirrors->items[i];
        if (contains(mirror->range, hull)) {
            touch_mirror(session, mirror, set, flags);
            continue;
        }
        Ranges inside = {0};
        gpcc_ranges_inside(set, mirror->range, &inside);
        touch_mirror(session, mirror, &inside, flags);
        gpcc_ranges_free(&inside);
    }
}

void gpcc_host_touches_box(Session *session, const Box *box, long flags)
{
    Range hull = gpcc_box_hull(box);
    if (!gpcc_ranges_meet(&session->mirrors.ranges, hull))
        return;
    Box coarse = *box;
    if (gpcc_box_is_fine_grained(box)) {
        gpcc_box_fill_narrow_gaps(&coarse);
        flags |= GPCC_AT_MOST;
    }
    if (coarse.rank == 0) {
        const Ranges set = only_range(&hull);
        touch_set(session, &set, flags);
        return;
    }
    Boxes clipped = {0};
    FOR_MIRRORS_IN (i, &session->mirrors, hull) {
        gpcc_box_clip(&coarse, session->mirrors.ranges.items[i], &clipped);
    }
    size_t count = 0;
    for (size_t i = 0; i < clipped.count; i++)
        count += gpcc_box_pieces(&clipped.items[i]);
    Ranges pieces = gpcc_ranges_for(count);
    for (size_t i = 0; i < clipped.count; i++)
        gpcc_box_list(&clipped.items[i], &pieces);
    gpcc_ranges_bridge(&pieces, 0);
    touch_set(session, &pieces, flags);
    gpcc_ranges_free(&pieces);
    free(clipped.items);
}

void gpcc_host_reads(Session *session, const Box *box)
{
    gpcc_host_touches_box(session, box, GPCC_READ);
}

/* The host does not check ranges, so an origin shifted far out of its array must be allowed for. */
static void touch_by_origin(Session *session, uintptr_t origin, const Box *done, long flags)
{
    const Mirrors *mirrors = &session->mirrors;
    for (size_t i = 0; i < mirrors->ranges.count && mirrors->ranges.count <= FEW_MIRRORS; i++) {
        const Box box = box_of_range(mirrors->ranges.items[i]);
        if (mirrors->items[i]->origin == origin && gpcc_box_disjoint(&box, done))
            gpcc_host_touches_box(session, &box, flags);
    }
}

/* Whether the string ends before it comes to anything that is on the device. */
static bool is_text_on_host(const Mirrors *mirrors, const Use *use)
{
    const Range object = gpcc_box_hull(&use->box);
    const size_t next = gpcc_ranges_find(&mirrors->ranges, use->anchor);
    if (!holds(object, use->anchor))
        return false;
    if (next == mirrors->ranges.count || mirrors->ranges.items[next].begin >= object.end)
        return true;
    const uintptr_t end = mirrors->ranges.items[next].begin;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return end > use->anchor && memchr((const void *)use->anchor, 0, end - use->anchor);
}

/* The profile blames a copy on a host statement, so it must name the array as that statement does. */
static void adopt_name(const Mirrors *mirrors, const Use *use, const char *name)
{
    FOR_MIRRORS_IN (i, mirrors, gpcc_box_hull(&use->box)) {
        mirrors->items[i]->name = name;
    }
}

static void touch_uses(Session *session, const Footprint *footprint, bool is_writing)
{
    for (size_t i = 0; i < footprint->uses.count; i++) {
        const Use *use = &footprint->uses.items[i];
        long flags = use->flags & (is_writing ? GPCC_WRITE | GPCC_AT_MOST : GPCC_READ);
        if (!(flags & (GPCC_READ | GPCC_WRITE)))
            continue;
        if ((use->flags & GPCC_TEXT) && is_text_on_host(&session->mirrors, use))
            continue;
        if (gpcc_settings.measures && use->kind == EXTENT_OBJECT)
            adopt_name(&session->mirrors, use, footprint->arrays[use->array].name);
        gpcc_host_touches_box(session, &use->box, flags);
        if (use->flags & GPCC_UNBOUNDED)
            touch_by_origin(session, (uintptr_t)footprint->arrays[use->array].base, &use->box, flags);
    }
}

void gpcc_host_touches(Session *session, const Footprint *footprint)
{
    const Reach *reach = footprint->reach;
    touch_uses(session, footprint, false);
    if (reach) {
        touch_set(session, &reach->sure_reads, GPCC_READ);
        touch_set(session, &reach->vague_reads, GPCC_READ);
        touch_set(session, &reach->vague_writes, GPCC_WRITE | GPCC_AT_MOST);
        touch_set(session, &reach->sure_writes, GPCC_WRITE);
    }
    touch_uses(session, footprint, true);
    gpcc_forget_overwritten_reaches(&session->reaches, footprint);
}

void gpcc_host_touches_range(Session *session, Range range, long flags)
{
    const Ranges set = only_range(&range);
    touch_set(session, &set, flags);
    if (flags & GPCC_WRITE)
        gpcc_forget_reaches(&session->reaches, range);
}

void gpcc_go_home(Session *session)
{
    gpcc_evict_mirrors(session, ALL_MEMORY);
    gpcc_collect_math_errors(session);
    gpcc_settle(session);
    gpcc_return_to_pool(&session->retired);
    gpcc_forget_reaches(&session->reaches, ALL_MEMORY);
    gpcc_forget_extents();
    gpcc_resident = 0;
}
