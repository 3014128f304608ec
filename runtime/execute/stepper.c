#include "execute/stepper.h"
#include "transfer/transfer.h"

#include <string.h>

/* The variables that the loop carries are its result, and the first of its temporaries. */
static void move_carried(const Job *job, int threads, TransferKind kind)
{
    void *record = job->call->result.record, *copy = job->call->launch->totals;
    const size_t size = (size_t)job->call->result.size;
    if (size == 0)
        return;
    if (threads > 0)
        memcpy(kind == TRANSFER_UP ? copy : record, kind == TRANSFER_UP ? record : copy, size);
    else
        gpcc_check(job->context, gpcc_transfer(job->context->stream, kind, record, copy, size));
}

void gpcc_run_steps(Job *job, int threads)
{
    Stepper *stepper = job->call->launch->stepper;
    stepper->job = job;
    stepper->threads = threads;
    move_carried(job, threads, TRANSFER_UP);
    job->call->steps(job->call, job->call->step_parameters);
    move_carried(job, threads, TRANSFER_DOWN);
}
