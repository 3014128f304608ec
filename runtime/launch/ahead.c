#include "launch/ahead.h"

#include "launch/loop.h"
#include "session.h"
#include "support/settings.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    RESULTS_BYTES = GPCC_AHEAD_LOOPS * GPCC_AHEAD_RESULT_BYTES
};

__thread int gpcc_done_ahead;

static size_t slot_of(const struct gpcc_call *call)
{
    return (size_t)(call->stage - 1) * GPCC_AHEAD_RESULT_BYTES;
}

bool gpcc_prepare_stage(Session *session, struct gpcc_call *call)
{
    Ahead *ahead = &session->ahead;
    if (call->result_size > 0 && !ahead->results.memory) {
        if (!gpcc_make_room(session, RESULTS_BYTES, &ahead->results))
            return false;
        void *echoes = NULL;
        ON_DEVICE(session, allocate_pinned, PAGE_BYTES, &echoes);
        ahead->echoes = echoes;
        ON_DEVICE(session, create_event, false, &ahead->reduced);
    }
    call->earlier = ahead->results.memory;
    return true;
}

void gpcc_expect_stage_result(Session *session, struct gpcc_call *call)
{
    call->status.result = session->ahead.results.memory + slot_of(call);
    call->status.echo = session->ahead.echoes + slot_of(call);
}

void gpcc_note_stage_result(Session *session)
{
    ON_STREAM(session, record_event, session->ahead.reduced);
    session->ahead.is_awaited = false;
}

/* It waits for the last stage that reduces. Any after that keep the device busy meanwhile. */
void gpcc_collect(struct gpcc_call *call)
{
    int saved_errno = errno;
    Session *session = gpcc_serve(call->site, __builtin_frame_address(0));
    Ahead *ahead = &session->ahead;
    if (!ahead->is_awaited) {
        ON_DEVICE(session, wait_event, ahead->reduced);
        ahead->is_awaited = true;
        gpcc_report_faults(session);
    }
    call->combine(call->result, ahead->echoes + slot_of(call));
    errno = saved_errno;
}

void gpcc_mark_done(struct gpcc_site *site, int is_fused)
{
    Ahead *ahead = &gpcc_session()->ahead;
    if (gpcc_done_ahead == 0)
        ahead->done_count = 0;
    DoneLoop *done = &ahead->done[ahead->done_count++];
    done->site = site;
    done->value_count = 0;
    gpcc_done_ahead++;
    if (!is_fused || !gpcc_settings.measures)
        return;
    int saved_errno = errno;
    char reason[REASON_SIZE];
    snprintf(reason, sizeof reason, "it is fused with the loop on line %ld, and timed with that",
             done[-1].site->line);
    gpcc_record_run(gpcc_loop_of(site), RAN_ON_DEVICE, reason);
    errno = saved_errno;
}

void gpcc_keep_value(long argument, const void *value, long size)
{
    Ahead *ahead = &gpcc_session()->ahead;
    DoneLoop *done = &ahead->done[ahead->done_count - 1];
    KeptValue *kept = &done->values[done->value_count++];
    kept->argument = argument;
    kept->size = size;
    memcpy(kept->bytes, value, (size_t)size);
}

int gpcc_take_done(const struct gpcc_site *site, void **arguments)
{
    const Ahead *ahead = &gpcc_session()->ahead;
    const DoneLoop *done = &ahead->done[ahead->done_count - gpcc_done_ahead];
    if (done->site != site)
        return 0;
    for (int i = 0; i < done->value_count; i++)
        memcpy(arguments[done->values[i].argument], done->values[i].bytes, (size_t)done->values[i].size);
    gpcc_done_ahead--;
    return 1;
}

void gpcc_free_ahead(Session *session)
{
    Ahead *ahead = &session->ahead;
    if (!ahead->results.memory)
        return;
    gpcc_retire_block(session, &ahead->results);
    ON_DEVICE(session, release_pinned, ahead->echoes, PAGE_BYTES);
    ON_DEVICE(session, destroy_event, ahead->reduced);
}
