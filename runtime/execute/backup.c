/* Keeps what a tentative run is about to overwrite on the device, so that the run can be undone. */
#include "execute/job.h"

#include "support/message.h"

#include <stdlib.h>

static size_t count_targets(const Footprint *footprint)
{
    return footprint->hulls.count + (footprint->reach ? footprint->reach->clusters.count : 0);
}

/* The part of an array, or of a cluster that pointers lead to, that may be written. */
static Range endangered(const Footprint *footprint, size_t target)
{
    if (target < footprint->hulls.count)
        return intersect(footprint->hulls.items[target].written, footprint->hulls.items[target].copied);
    const Reach *reach = footprint->reach;
    const Range cluster = reach->clusters.items[target - footprint->hulls.count];
    if (!gpcc_ranges_meet(&reach->sure_writes, cluster) && !gpcc_ranges_meet(&reach->vague_writes, cluster))
        return (Range){0};
    return intersect(cluster, join(ranges_hull(&reach->sure_writes), ranges_hull(&reach->vague_writes)));
}

bool gpcc_works_in_place(const Footprint *footprint)
{
    for (size_t i = 0; i < count_targets(footprint); i++) {
        if (gpcc_may_read(footprint, endangered(footprint, i)))
            return true;
    }
    return false;
}

bool gpcc_back_up(Job *job, Backups *backups, Undo undo, bool stays)
{
    DeviceContext *context = job->context;
    for (size_t i = 0; undo != UNDO_NOTHING && i < count_targets(job->footprint); i++) {
        Backup backup = {.range = endangered(job->footprint, i)};
        if (is_empty(backup.range) || (undo == UNDO_INPUTS && !gpcc_may_read(job->footprint, backup.range)))
            continue;
        const DeviceCopy *copy = gpcc_find_device_copy(&context->device_copies, backup.range);
        if (stays ? gpcc_ranges_meet(&copy->valid, backup.range) : gpcc_is_dirty(copy, backup.range)) {
            if (!gpcc_make_room(context, range_size(backup.range), &backup.block))
                return false;
            gpcc_begin_timing(context, &job->loop->profile);
            context->is_busy = true;
            ON_STREAM(context, copy, COPY_WITHIN_DEVICE, backup.block.memory,
                      device_address(copy, backup.range.begin), range_size(backup.range));
            gpcc_end_timing(context);
        }
        APPEND(backups, backup);
    }
    return true;
}

void gpcc_end_backup(Job *job, Backups *backups, bool restores)
{
    DeviceContext *context = job->context;
    for (size_t i = 0; i < backups->count; i++) {
        Backup *backup = &backups->items[i];
        DeviceCopy *copy = restores ? gpcc_find_device_copy(&context->device_copies, backup->range) : NULL;
        if (copy && backup->block.memory) {
            context->is_busy = true;
            ON_STREAM(context, copy, COPY_WITHIN_DEVICE, device_address(copy, backup->range.begin),
                      backup->block.memory, range_size(backup->range));
        } else if (copy) {
            gpcc_forget(context, copy, backup->range);
        }
        gpcc_retire_block(context, &backup->block);
    }
    free(backups->items);
    *backups = (Backups){0};
}
