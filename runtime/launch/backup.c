/* Keeps what a tentative run is about to overwrite on the device, so that the run can be undone. */
#include "launch/job.h"

#include "support/message.h"

#include <stdlib.h>

static size_t count_targets(const Footprint *footprint)
{
    return footprint->hulls.count + (footprint->reach ? footprint->reach->clusters.count : 0);
}

/* The part of a target that may be written and holds anything. */
static Range endangered(const Session *session, size_t target, const Mirror **mirror)
{
    const Footprint *footprint = &session->footprint;
    Range range;
    if (target < footprint->hulls.count) {
        range = intersect(footprint->hulls.items[target].written, footprint->hulls.items[target].copied);
    } else {
        const Reach *reach = footprint->reach;
        range = intersect(reach->clusters.items[target - footprint->hulls.count],
                          join(ranges_hull(&reach->sure_writes), ranges_hull(&reach->vague_writes)));
    }
    *mirror = is_empty(range) ? NULL : gpcc_find_mirror(&session->mirrors, range);
    return *mirror && gpcc_ranges_meet(&(*mirror)->valid, range) ? range : (Range){0};
}

bool gpcc_back_up(Job *job)
{
    Session *session = job->session;
    for (size_t i = 0; i < count_targets(&session->footprint); i++) {
        const Mirror *mirror;
        Range range = endangered(session, i, &mirror);
        Block backup = {0};
        if (!is_empty(range)) {
            if (!gpcc_make_room(session, range_size(range), &backup))
                return false;
            session->is_busy = true;
            ON_STREAM(session, copy, COPY_WITHIN_DEVICE, backup.memory, device_address(mirror, range.begin),
                      range_size(range));
        }
        APPEND(&job->backups, backup);
    }
    return true;
}

void gpcc_end_backup(Job *job, bool restores)
{
    Session *session = job->session;
    for (size_t i = 0; i < job->backups.count; i++) {
        Block *backup = &job->backups.items[i];
        const Mirror *mirror;
        Range range = endangered(session, i, &mirror);
        if (restores && backup->memory && mirror) {
            session->is_busy = true;
            ON_STREAM(session, copy, COPY_WITHIN_DEVICE, device_address(mirror, range.begin), backup->memory,
                      range_size(range));
        }
        gpcc_retire_block(session, backup);
    }
    free(job->backups.items);
    job->backups = (Blocks){0};
}
