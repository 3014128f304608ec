#include "session.h"

#include "support/message.h"
#include "support/settings.h"

enum {
    RETIRED_BLOCKS_SEARCHED = 32
};

__thread int gpcc_resident, gpcc_in_scope, gpcc_requests;

void gpcc_check(Session *session, DeviceStatus status)
{
    if (status == DEVICE_OK)
        return;
    /* A kernel that was cut short may have left the garbage that a later one failed on. */
    gpcc_report_faults(&session->status);
    const struct gpcc_site *launched = session->status.last_launched;
    if (session->is_busy && launched && launched != session->site)
        gpcc_fatal(launched, "the device failed in this loop or one queued before it: %s",
                   gpcc_device_message());
    gpcc_fatal(session->site ? session->site : launched, "the device failed: %s", gpcc_device_message());
}

void gpcc_settle(Session *session)
{
    if (!session->is_busy)
        return;
    gpcc_check(session, session->device->operations->wait(session->stream));
    session->is_busy = false;
    gpcc_report_faults(&session->status);
    gpcc_check(session, gpcc_collect_timings(&session->timings, session->device));
    gpcc_return_to_pool(&session->retired);
}

static bool take_retired(Blocks *retired, size_t size, Block *block)
{
    for (size_t k = 1; k <= retired->count && k <= RETIRED_BLOCKS_SEARCHED; k++) {
        Block *candidate = &retired->items[retired->count - k];
        if (candidate->size == size) {
            *block = *candidate;
            *candidate = retired->items[--retired->count];
            return true;
        }
    }
    return false;
}

static size_t retired_bytes(const Session *session)
{
    size_t bytes = 0;
    for (size_t i = 0; i < session->retired.count; i++)
        bytes += session->retired.items[i].size;
    return bytes;
}

static void recycle_retired(Session *session)
{
    gpcc_settle(session);
    gpcc_return_to_pool(&session->retired);
}

bool gpcc_take_block(Session *session, size_t size, Block *block)
{
    if (size > session->device->properties.memory)
        return false;
    size = gpcc_block_size(size);
    if (take_retired(&session->retired, size, block))
        return true;
    if (session->retired.count > RETIRED_BLOCKS_SEARCHED || retired_bytes(session) > MAX_IDLE_BYTES)
        recycle_retired(session);
    DeviceStatus status = gpcc_take_from_pool(session->device, size, block);
    if (status != DEVICE_OUT_OF_MEMORY) {
        gpcc_check(session, status);
        return true;
    }
    if (session->retired.count == 0)
        return false;
    recycle_retired(session);
    return gpcc_take_block(session, size, block);
}

void gpcc_retire_block(Session *session, Block *block)
{
    if (block->memory)
        APPEND(&session->retired, *block);
    *block = (Block){0};
}

size_t gpcc_obtainable_bytes(Session *session)
{
    size_t bytes = 0;
    gpcc_check(session, gpcc_measure_pool(session->device, &bytes));
    return bytes + retired_bytes(session);
}

void gpcc_begin_timing(Session *session, LoopProfile *loop)
{
    if (gpcc_settings.measures)
        gpcc_check(session, gpcc_start_timer(&session->timings, session->stream, loop));
}

void gpcc_end_timing(Session *session)
{
    if (gpcc_settings.measures)
        gpcc_check(session, gpcc_stop_timer(&session->timings, session->stream));
}

void gpcc_profile_copy(const Session *session, CopyRecord record)
{
    record.served = session->site;
    record.last_launched = session->status.last_launched;
    record.is_in_scope = gpcc_in_scope;
    gpcc_record_copy(&record);
}
