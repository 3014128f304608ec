#include "memory/mirror.h"

#include "footprint/reach.h"
#include "memory/mirrors.h"
#include "memory/moves.h"
#include "objects/objects.h"
#include "support/message.h"

#include <stdlib.h>

enum {
    REMEMBERED_BOXES = 16,
    SPARSE_SET = 64
};

static bool is_remembered(const Boxes *boxes, const Box *box)
{
    for (size_t i = 0; i < boxes->count; i++) {
        if (gpcc_box_equal(&boxes->items[i], box))
            return true;
    }
    return false;
}

static void remember(Boxes *boxes, const Box *box)
{
    if (boxes->count == REMEMBERED_BOXES)
        boxes->count = 0;
    APPEND(boxes, *box);
}

/* Takes time in proportion to the set and the result, however many pieces the box has. */
static Ranges parts_in_box(const Ranges *set, const Box *box)
{
    size_t pieces = gpcc_box_pieces(box);
    if (set->count > SPARSE_SET && pieces / 4 < set->count) {
        Ranges whole = gpcc_box_set(box), common = gpcc_ranges_common(set, &whole);
        gpcc_ranges_free(&whole);
        return common;
    }
    Ranges parts = {0};
    Boxes clipped = {0};
    Range hull = gpcc_box_hull(box);
    for (size_t i = gpcc_ranges_find(set, hull.begin); i < set->count && overlap(set->items[i], hull); i++) {
        clipped.count = 0;
        gpcc_box_clip(box, set->items[i], &clipped);
        for (size_t k = 0; k < clipped.count; k++)
            gpcc_box_list(&clipped.items[k], &parts);
    }
    free(clipped.items);
    gpcc_ranges_normalize(&parts);
    return parts;
}

static void upload(Session *session, Mirror *mirror, const Ranges *set, Source source,
                   const struct gpcc_site *cause)
{
    if (source == SOURCE_READABLE) {
        gpcc_upload_ranges(session, mirror, set, false, cause);
        return;
    }
    Ranges readable = {0};
    for (size_t i = 0; i < set->count; i++)
        gpcc_readable_parts(set->items[i], &readable);
    gpcc_upload_ranges(session, mirror, &readable, source == SOURCE_ROUGH, cause);
    gpcc_ranges_free(&readable);
}

/* Frees 'stale'. */
static void refresh(Session *session, Mirror *mirror, Ranges stale, Source source)
{
    upload(session, mirror, &stale, source, mirror->last_write);
    gpcc_ranges_remove_all(&mirror->stale, &stale);
    gpcc_ranges_free(&stale);
}

void gpcc_provide_again(Session *session, Mirror *mirror, const Ranges *set, Source source)
{
    if (gpcc_ranges_meet(&mirror->stale, ranges_hull(set)))
        refresh(session, mirror, gpcc_ranges_common(set, &mirror->stale), source);
}

void gpcc_provide(Session *session, Mirror *mirror, const Ranges *set, Source source)
{
    gpcc_provide_again(session, mirror, set, source);
    if (gpcc_ranges_cover(&mirror->valid, ranges_hull(set)))
        return;
    Ranges missing = gpcc_ranges_difference(set, &mirror->valid);
    upload(session, mirror, &missing, source, NULL);
    gpcc_ranges_add_all(&mirror->valid, &missing);
    gpcc_ranges_free(&missing);
}

void gpcc_provide_box(Session *session, Mirror *mirror, const Box *box, Source source)
{
    Range hull = gpcc_box_hull(box);
    if (box->rank == 0) {
        const Ranges set = only_range(&hull);
        gpcc_provide(session, mirror, &set, source);
    } else if (!gpcc_ranges_cover(&mirror->valid, hull) && !is_remembered(&mirror->valid_boxes, box)) {
        Ranges pieces = gpcc_box_set(box);
        gpcc_provide(session, mirror, &pieces, source);
        gpcc_ranges_free(&pieces);
        remember(&mirror->valid_boxes, box);
    } else if (gpcc_ranges_meet(&mirror->stale, hull)) {
        refresh(session, mirror, parts_in_box(&mirror->stale, box), source);
    }
}

bool gpcc_expose(Session *session, Mirror *mirror, const Ranges *set)
{
    Range hull = ranges_hull(set);
    /* Bytes that have been written go back whole, and need no twin. */
    if (!gpcc_ranges_cover(&mirror->exposed, hull) && !gpcc_ranges_cover(&mirror->written, hull)) {
        if (!mirror->twin.memory && !gpcc_make_room(session, range_size(mirror->room), &mirror->twin))
            return false;
        Ranges added = gpcc_ranges_difference(set, &mirror->exposed);
        bool is_saved = gpcc_save_to_twin(session, mirror, &added);
        if (is_saved)
            gpcc_ranges_add_all(&mirror->exposed, &added);
        gpcc_ranges_free(&added);
        if (!is_saved)
            return false;
    }
    gpcc_ranges_remove_all(&mirror->fetched, set);
    return true;
}

bool gpcc_expose_box(Session *session, Mirror *mirror, const Box *box)
{
    Range hull = gpcc_box_hull(box);
    if (box->rank == 0) {
        const Ranges set = only_range(&hull);
        return gpcc_expose(session, mirror, &set);
    }
    Ranges pieces = gpcc_box_set(box);
    bool is_exposed = gpcc_expose(session, mirror, &pieces);
    gpcc_ranges_free(&pieces);
    return is_exposed;
}

void gpcc_note_written_again(Mirror *mirror, const Ranges *set)
{
    gpcc_ranges_remove_all(&mirror->stale, set);
    gpcc_ranges_remove_all(&mirror->fetched, set);
}

void gpcc_note_written(Mirror *mirror, const Ranges *set)
{
    gpcc_note_written_again(mirror, set);
    Range hull = ranges_hull(set);
    if (gpcc_ranges_cover(&mirror->written, hull))
        return;
    gpcc_ranges_add_all(&mirror->written, set);
    if (!gpcc_ranges_cover(&mirror->valid, hull))
        gpcc_ranges_add_all(&mirror->valid, set);
}

static void remove_box(Ranges *set, const Box *box)
{
    if (set->count == 0)
        return;
    Ranges parts = parts_in_box(set, box);
    gpcc_ranges_remove_all(set, &parts);
    gpcc_ranges_free(&parts);
}

void gpcc_note_written_box(Mirror *mirror, const Box *box)
{
    if (box->rank == 0) {
        Range range = gpcc_box_hull(box);
        const Ranges set = only_range(&range);
        gpcc_note_written(mirror, &set);
    } else if (is_remembered(&mirror->written_boxes, box)) {
        remove_box(&mirror->stale, box);
        remove_box(&mirror->fetched, box);
    } else {
        Ranges pieces = gpcc_box_set(box);
        gpcc_note_written(mirror, &pieces);
        gpcc_ranges_free(&pieces);
        remember(&mirror->written_boxes, box);
    }
}

bool gpcc_is_ahead(const Mirror *mirror, Range range)
{
    if (gpcc_ranges_meet(&mirror->exposed, range))
        return true;
    const Ranges *written = &mirror->written;
    for (size_t i = gpcc_ranges_find(written, range.begin);
         i < written->count && overlap(written->items[i], range); i++) {
        if (!gpcc_ranges_cover(&mirror->fetched, intersect(written->items[i], range)))
            return true;
    }
    return false;
}

void gpcc_fetch(Session *session, Mirror *mirror, const Ranges *set)
{
    Ranges exposed = gpcc_ranges_common(set, &mirror->exposed);
    gpcc_ranges_remove_all(&mirror->exposed, &exposed);
    gpcc_ranges_remove_all(&exposed, &mirror->written);
    gpcc_download_changes(session, mirror, &exposed);
    gpcc_ranges_free(&exposed);

    Ranges written = gpcc_ranges_common(set, &mirror->written);
    gpcc_ranges_remove_all(&written, &mirror->fetched);
    gpcc_download_ranges(session, mirror, &written);
    gpcc_ranges_add_all(&mirror->fetched, &written);
    gpcc_ranges_free(&written);
}

static void add_common(Ranges *exceptions, const Ranges *set, const Ranges *other)
{
    Ranges common = gpcc_ranges_common(set, other);
    gpcc_ranges_add_all(exceptions, &common);
    gpcc_ranges_free(&common);
}

void gpcc_note_fetched(Mirror *mirror, const Ranges *set)
{
    add_common(&mirror->fetched, set, &mirror->written);
    gpcc_ranges_remove_all(&mirror->exposed, set);
}

void gpcc_note_host_write(Mirror *mirror, const Ranges *set)
{
    gpcc_note_fetched(mirror, set);
    add_common(&mirror->stale, set, &mirror->valid);
}

void gpcc_forget(Session *session, Mirror *mirror, Range range)
{
    gpcc_note_forgotten(&session->reaches, range);
    Ranges *const sets[] = {&mirror->valid, &mirror->stale, &mirror->written, &mirror->fetched,
                            &mirror->exposed};
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
        gpcc_ranges_remove(sets[i], range);
    mirror->valid_boxes.count = mirror->written_boxes.count = 0;
}

void gpcc_absorb(Session *session, Mirror *mirror, const Mirror *part)
{
    Range data = ranges_hull(&part->valid), exposed = ranges_hull(&part->exposed);
    if (!is_empty(data))
        ON_STREAM(session, copy, COPY_WITHIN_DEVICE, device_address(mirror, data.begin),
                  device_address(part, data.begin), range_size(data));
    if (!is_empty(exposed))
        ON_STREAM(session, copy, COPY_WITHIN_DEVICE, twin_address(mirror, exposed.begin),
                  twin_address(part, exposed.begin), range_size(exposed));
    session->is_busy = true;
    gpcc_ranges_add_all(&mirror->valid, &part->valid);
    gpcc_ranges_add_all(&mirror->stale, &part->stale);
    gpcc_ranges_add_all(&mirror->written, &part->written);
    gpcc_ranges_add_all(&mirror->fetched, &part->fetched);
    gpcc_ranges_add_all(&mirror->exposed, &part->exposed);
    mirror->is_mixed |= part->is_mixed;
    if (part->last_write)
        mirror->last_write = part->last_write;
}

void gpcc_destroy_mirror(Session *session, Mirror *mirror)
{
    gpcc_retire_block(session, &mirror->block);
    gpcc_retire_block(session, &mirror->twin);
    gpcc_ranges_free(&mirror->valid);
    gpcc_ranges_free(&mirror->stale);
    gpcc_ranges_free(&mirror->written);
    gpcc_ranges_free(&mirror->fetched);
    gpcc_ranges_free(&mirror->exposed);
    free(mirror->valid_boxes.items);
    free(mirror->written_boxes.items);
    free(mirror);
}
