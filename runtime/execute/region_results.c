#include "execute/region_results.h"

#include "coherence/device_copies.h"

enum {
    RESULTS_BYTES = GPCC_REGION_LOOPS * GPCC_REGION_RESULT_BYTES
};

static size_t slot_of(const struct gpcc_call *call)
{
    return (size_t)(call->place_in_region - 1) * GPCC_REGION_RESULT_BYTES;
}

bool gpcc_prepare_region_results(DeviceContext *context, const struct gpcc_call *call)
{
    RegionResults *region = &context->status.region;
    if (call->result.size > 0 && !region->results.memory) {
        if (!gpcc_make_room(context, RESULTS_BYTES, &region->results))
            return false;
        void *echoes = NULL;
        ON_DEVICE(context, allocate_pinned, PAGE_BYTES, &echoes);
        region->echoes = echoes;
        ON_DEVICE(context, create_event, false, &region->reduced);
    }
    call->launch->earlier = region->results.memory;
    return true;
}

void gpcc_expect_region_result(DeviceContext *context, const struct gpcc_call *call)
{
    call->launch->status.result = context->status.region.results.memory + slot_of(call);
    call->launch->status.echo = context->status.region.echoes + slot_of(call);
}

void gpcc_note_region_result(DeviceContext *context)
{
    ON_STREAM(context, record_event, context->status.region.reduced);
    context->status.region.is_awaited = false;
}

/* Any that come after the last reduction keep the device busy meanwhile. */
void gpcc_fold_region_result(DeviceContext *context, const struct gpcc_call *call)
{
    RegionResults *region = &context->status.region;
    if (!region->is_awaited) {
        ON_DEVICE(context, wait_event, region->reduced);
        region->is_awaited = true;
        gpcc_report_faults(&context->status);
    }
    call->result.combine(call->result.record, region->echoes + slot_of(call));
}

void gpcc_free_region_results(DeviceContext *context)
{
    RegionResults *region = &context->status.region;
    if (!region->results.memory)
        return;
    gpcc_retire_block(context, &region->results);
    ON_DEVICE(context, release_pinned, region->echoes, PAGE_BYTES);
    ON_DEVICE(context, destroy_event, region->reduced);
}
