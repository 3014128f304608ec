/* Scopes, and the calls by which host code inside one announces what it touches. */
#include "residency.h"

#include "observers.h"
#include "session.h"
#include "sharing.h"
#include "support/caller.h"
#include "support/message.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Host code that goes through an array element by element gets ever more of it at a time. */
    READS_BEFORE_READING_AHEAD = 8,
    MAX_READ_AHEAD_BITS = 28,
    /* Fetching one element takes about as long as copying this much. */
    BYTES_PER_FETCH = 256 << 10,
    /* After this many separate writes, the host gets the array to itself. */
    WRITES_BEFORE_EVICTION = 1024,
    FEW_MIRRORS = 64,
    /* An announcement takes about as long as copying this much both ways. */
    BYTES_PER_ANNOUNCEMENT = 4096,
    ANNOUNCEMENTS_BETWEEN_REVIEWS = 2048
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

static void touch_box(Session *session, const Box *box, long flags)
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
    touch_box(session, box, GPCC_READ);
}

/* The host does not check ranges, so an origin shifted far out of its array must be allowed for. */
static void touch_by_origin(Session *session, uintptr_t origin, const Box *done, long flags)
{
    const Mirrors *mirrors = &session->mirrors;
    for (size_t i = 0; i < mirrors->ranges.count && mirrors->ranges.count <= FEW_MIRRORS; i++) {
        const Box box = box_of_range(mirrors->ranges.items[i]);
        if (mirrors->items[i]->origin == origin && gpcc_box_disjoint(&box, done))
            touch_box(session, &box, flags);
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
        touch_box(session, &use->box, flags);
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

static void touch_range(Session *session, Range range, long flags)
{
    const Ranges set = only_range(&range);
    touch_set(session, &set, flags);
    if (flags & GPCC_WRITE)
        gpcc_forget_reaches(&session->reaches, range);
}

/* Host code that announces again and again runs at full speed once nothing is left on the device. That is
   done when the announcements have cost as much as it will. */
static void count_announcement(Session *session)
{
    if (++session->announcements % ANNOUNCEMENTS_BETWEEN_REVIEWS != 0)
        return;
    size_t bytes = 0;
    for (size_t i = 0; i < session->mirrors.ranges.count; i++)
        bytes += range_size(session->mirrors.ranges.items[i]);
    if (session->announcements >= bytes / BYTES_PER_ANNOUNCEMENT + 2 * session->mirrors.ranges.count)
        gpcc_go_home(session);
}

void gpcc_touch(struct gpcc_site *site, const struct gpcc_array *arrays, const struct gpcc_access *accesses,
                long access_count)
{
    if (!gpcc_resident)
        return;
    const Caller caller = suspend_caller();
    Session *session = gpcc_serve(site, __builtin_frame_address(0));
    struct gpcc_call call = {.site = site,
                             .arrays = (struct gpcc_array *)arrays,
                             .accesses = accesses,
                             .access_count = access_count};
    for (long i = 0; i < access_count; i++) {
        long highest = accesses[i].array > accesses[i].target ? accesses[i].array : accesses[i].target;
        if (highest >= call.array_count)
            call.array_count = highest + 1;
    }
    gpcc_trace_footprint(session, &call, NULL);
    gpcc_host_touches(session, &session->footprint);
    count_announcement(session);
    resume_caller(caller);
}

int gpcc_is_few(long places)
{
    if (places <= GPCC_FEW_PLACES || places > GPCC_MANY_PLACES)
        return places <= GPCC_FEW_PLACES;
    const Ranges *ranges = &gpcc_session()->mirrors.ranges;
    for (size_t i = 0; i < ranges->count; i++) {
        if (range_size(ranges->items[i]) / BYTES_PER_FETCH >= (size_t)places)
            return true;
    }
    return false;
}

static Range bytes_at(const void *address, long size)
{
    return intersect(range_at(address, (size_t)size), ALL_MEMORY);
}

void gpcc_touch_bytes(struct gpcc_site *site, const void *address, long size, long flags)
{
    if (!gpcc_resident || !address)
        return;
    const Caller caller = suspend_caller();
    Session *session = gpcc_serve(site, __builtin_frame_address(0));
    if (flags & GPCC_UNBOUNDED)
        touch_range(session, gpcc_find_extent((uintptr_t)address).range, flags | GPCC_AT_MOST);
    else if (size > 0)
        touch_range(session, bytes_at(address, size), flags);
    resume_caller(caller);
}

void gpcc_touch_message(struct gpcc_site *site, const struct gpcc_message *message, long flags)
{
    if (!gpcc_resident || message->size <= 0)
        return;
    const Caller caller = suspend_caller();
    Session *session = gpcc_serve(site, __builtin_frame_address(0));
    struct gpcc_access access = {.offset = message->address, .size = message->size, .rank = message->rank};
    memcpy(access.dimensions, message->dimensions, (size_t)message->rank * sizeof *message->dimensions);
    Box box;
    (void)gpcc_box_of_access(&box, NULL, &access);
    touch_box(session, &box, flags);
    if (flags & GPCC_WRITE)
        gpcc_forget_reaches(&session->reaches, gpcc_box_hull(&box));
    resume_caller(caller);
}

void gpcc_load(struct gpcc_site *site, void *value, const void *address, long size, long flags)
{
    gpcc_touch_bytes(site, address, size, GPCC_READ);
    if (flags & GPCC_AT_MOST) {
        const Caller caller = suspend_caller();
        gpcc_set_stack_floor(__builtin_frame_address(0));
        gpcc_forget_mappings();
        Range range = bytes_at(address, size);
        bool is_readable = !is_empty(range) && gpcc_is_readable(range);
        resume_caller(caller);
        if (!is_readable) {
            memset(value, 0, (size_t)size);
            return;
        }
    }
    memcpy(value, address, (size_t)size);
}

static void give_up(Session *session, Range range, bool is_dead)
{
    (is_dead ? gpcc_discard_mirrors : gpcc_evict_mirrors)(session, range);
    gpcc_forget_reaches(&session->reaches, range);
}

void gpcc_discard(const void *address, long size)
{
    if (!gpcc_resident || !address)
        return;
    const Caller caller = suspend_caller();
    give_up(gpcc_session(), range_at(address, (size_t)size), true);
    resume_caller(caller);
}

/* Where the block's size is not known, whatever may lie in it comes back. */
static void release_block(const void *block, bool is_dead)
{
    if (!gpcc_resident || !block)
        return;
    const Caller caller = suspend_caller();
    const Extent extent = gpcc_find_block(block);
    give_up(gpcc_serve(NULL, __builtin_frame_address(0)), extent.range,
            is_dead && extent.kind == EXTENT_OBJECT);
    gpcc_forget_extents();
    resume_caller(caller);
}

void gpcc_free(void *block)
{
    release_block(block, true);
    free(block);
}

void *gpcc_calloc(unsigned long count, unsigned long size)
{
    void *block = calloc(count, size);
    gpcc_touch_bytes(NULL, block, (long)(count * size), GPCC_WRITE);
    return block;
}

void *gpcc_realloc(void *block, unsigned long size)
{
    release_block(block, false);
    void *moved = realloc(block, size);
    gpcc_touch_bytes(NULL, moved, (long)size, GPCC_WRITE);
    return moved;
}

void gpcc_wait(void)
{
    if (!gpcc_resident)
        return;
    const Caller caller = suspend_caller();
    gpcc_settle(gpcc_session());
    gpcc_collect_math_errors(gpcc_session());
    resume_caller(caller);
}

static bool is_spared(const Mirror *mirror, void *const *spared, long spared_count)
{
    for (long i = 0; i < spared_count && !mirror->is_mixed; i++) {
        uintptr_t pointer = (uintptr_t)spared[i];
        if (holds(mirror->range, pointer))
            return true;
        /* Loops may have left out the start of the array, but a shifted origin could be another's start. */
        if (pointer == mirror->origin && pointer < mirror->range.begin &&
            mirror->range.begin - pointer <= range_size(mirror->range) / 4 &&
            !holds(gpcc_live_stack(), pointer)) {
            Range object = gpcc_find_object(pointer);
            if (is_empty(object) || contains(object, mirror->range))
                return true;
        }
    }
    return false;
}

static void evict_unspared(Session *session, void *const *spared, long spared_count)
{
    Mirrors *mirrors = &session->mirrors;
    mirrors->clock++;
    for (size_t i = 0; i < mirrors->ranges.count; i++) {
        if (is_spared(mirrors->items[i], spared, spared_count))
            mirrors->items[i]->last_use = mirrors->clock;
    }
    gpcc_evict_older(session, mirrors->clock);
    /* The code may read a clock, or end the program. */
    gpcc_settle(session);
    gpcc_forget_reaches(&session->reaches, ALL_MEMORY);
    gpcc_forget_extents();
}

void gpcc_escape(struct gpcc_site *site, void *const *spared, long spared_count)
{
    gpcc_requests = gpcc_in_scope = 0;
    gpcc_forget_observers();
    if (!gpcc_resident) {
        gpcc_forget_sharing(&(Ranges){0});
        if (spared_count == 0)
            gpcc_end_stay(&gpcc_session()->account);
        return;
    }
    const Caller caller = suspend_caller();
    Session *session = gpcc_serve(site, __builtin_frame_address(0));
    if (spared_count > 0) {
        evict_unspared(session, spared, spared_count);
        gpcc_collect_math_errors(session);
        count_announcement(session);
    }
    if (spared_count == 0 || session->mirrors.ranges.count == 0) {
        gpcc_go_home(session);
        gpcc_end_stay(&session->account);
    }
    gpcc_forget_sharing(&session->mirrors.ranges);
    resume_caller(caller);
}

int gpcc_enter(void)
{
    int outer = gpcc_in_scope;
    gpcc_in_scope = !gpcc_is_always_observed();
    return outer;
}

void gpcc_leave(const int *outer)
{
    if (*outer)
        gpcc_in_scope = 1;
    else
        gpcc_escape(NULL, NULL, 0);
}
