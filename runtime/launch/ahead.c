#include "launch/ahead.h"

#include "memory/mirrors.h"

enum {
    RESULTS_BYTES = GPCC_AHEAD_LOOPS * GPCC_AHEAD_RESULT_BYTES
};

static size_t slot_of(const struct gpcc_call *call)
{
    return (size_t)(call->stage - 1) * GPCC_AHEAD_RESULT_BYTES;
}

bool gpcc_prepare_stage(Session *session, struct gpcc_call *call)
{
    RegionResults *region = &session->status.region;
    if (call->result_size > 0 && !region->results.memory) {
        if (!gpcc_make_room(session, RESULTS_BYTES, &region->results))
            return false;
        void *echoes = NULL;
        ON_DEVICE(session, allocate_pinned, PAGE_BYTES, &echoes);
        region->echoes = echoes;
        ON_DEVICE(session, create_event, false, &region->reduced);
    }
    call->earlier = region->results.memory;
    return true;
}

void gpcc_expect_stage_result(Session *session, struct gpcc_call *call)
{
    call->status.result = session->status.region.results.memory + slot_of(call);
    call->status.echo = session->status.region.echoes + slot_of(call);
}

void gpcc_note_stage_result(Session *session)
{
    ON_STREAM(session, record_event, session->status.region.reduced);
    session->status.region.is_awaited = false;
}

/* Any that come after the last reduction keep the device busy meanwhile. */
void gpcc_fold_stage_result(Session *session, struct gpcc_call *call)
{
    RegionResults *region = &session->status.region;
    if (!region->is_awaited) {
        ON_DEVICE(session, wait_event, region->reduced);
        region->is_awaited = true;
        gpcc_report_faults(&session->status);
    }
    call->combine(call->result, region->echoes + slot_of(call));
}

void gpcc_free_ahead(Session *session)
{
    RegionResults *region = &session->status.region;
    if (!region->results.memory)
        return;
    gpcc_retire_block(session, &region->results);
    ON_DEVICE(session, release_pinned, region->echoes, PAGE_BYTES);
    ON_DEVICE(session, destroy_event, region->reduced);
}
