/* A region's loops run on the device before the host reaches them. What each leaves in the program's
   variables is kept here, until its call site comes and takes it. */
#include "execute/loop.h"
#include "execute/region_results.h"
#include "execute/thread.h"
#include "support/caller.h"
#include "support/settings.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

__thread int gpcc_loops_done;

int gpcc_collect(const struct gpcc_call *call)
{
    const Caller caller = suspend_caller();
    gpcc_fold_region_result(gpcc_serve(call->site, __builtin_frame_address(0)), call);
    resume_caller(caller);
    return !call->result.is_doubtful || !call->result.is_doubtful(call->result.record);
}

void gpcc_mark_done(struct gpcc_site *site, int is_fused)
{
    DoneLoops *loops = &gpcc_thread()->done;
    if (gpcc_loops_done == 0)
        loops->count = 0;
    DoneLoop *done = &loops->items[loops->count++];
    done->site = site;
    done->value_count = 0;
    gpcc_loops_done++;
    if (!is_fused || !gpcc_settings.measures)
        return;
    int saved_errno = errno;
    char reason[REASON_SIZE];
    snprintf(reason, sizeof reason, "it is fused with the loop on line %ld, and timed with that",
             done[-1].site->line);
    gpcc_record_run(&gpcc_loop_of(site)->profile, RAN_ON_DEVICE, reason);
    errno = saved_errno;
}

void gpcc_keep_value(long argument, const void *value, long size)
{
    DoneLoops *loops = &gpcc_thread()->done;
    DoneLoop *done = &loops->items[loops->count - 1];
    KeptValue *kept = &done->values[done->value_count++];
    kept->argument = argument;
    kept->size = size;
    memcpy(kept->bytes, value, (size_t)size);
}

int gpcc_take_done(const struct gpcc_site *site, void **arguments)
{
    const DoneLoops *loops = &gpcc_thread()->done;
    const DoneLoop *done = &loops->items[loops->count - gpcc_loops_done];
    if (done->site != site)
        return 0;
    for (int i = 0; i < done->value_count; i++)
        memcpy(arguments[done->values[i].argument], done->values[i].bytes, (size_t)done->values[i].size);
    gpcc_loops_done--;
    return 1;
}
