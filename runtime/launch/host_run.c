/* Runs a loop's tasks on host threads. */
#include "launch/host_run.h"

#include "reports/verify.h"
#include "residency.h"

#include <stdlib.h>

enum {
    COPY_BUDGET = 256 << 20
};

static long threads_for_copies(const Job *job, long threads)
{
    for (long i = 0; i < job->call->task_count; i++) {
        const struct gpcc_task *task = &job->call->tasks[i];
        if ((task->flags & (GPCC_USES_COPIES | GPCC_FINISHES)) == GPCC_USES_COPIES && task->count < threads)
            threads = task->count;
    }
    return gpcc_affordable_copies(job, threads, COPY_BUDGET);
}

bool gpcc_set_up_tasks(Job *job, int threads, HostSetup *setup)
{
    struct gpcc_call *call = job->call;
    for (long i = 0; i < call->array_count; i++) {
        call->arrays[i].device = call->arrays[i].base;
        call->arrays[i].bounds = (struct gpcc_bounds){NULL, ADDRESS_LIMIT, i};
    }
    call->map = (struct gpcc_map){.largest = {0, ADDRESS_LIMIT, 0}};
    call->status = (struct gpcc_status){0};
    call->window_begin = 0;
    call->window_end = call->iterations;

    *setup = (HostSetup){.threads = threads};
    if (call->totals_size > 0) {
        call->totals = setup->copies = malloc((size_t)call->totals_size);
        return setup->copies;
    }
    size_t bytes = gpcc_copy_bytes(job);
    if (bytes == 0 && !(job->flags & GPCC_USES_COPIES))
        return true;
    setup->threads = (int)threads_for_copies(job, threads);
    setup->copies = calloc(bytes * (size_t)setup->threads + BLOCK_ALIGNMENT, 1);
    if (setup->copies)
        gpcc_lay_out_copies(job, setup->copies + -(uintptr_t)setup->copies % BLOCK_ALIGNMENT, setup->threads);
    return setup->copies;
}

static void run_task(const Job *job, const struct gpcc_task *task, int threads)
{
    struct gpcc_call *call = job->call;
    long waves = task->flags & GPCC_IN_WAVES ? call->task_waves : 1;
    for (call->window_begin = 0; call->window_begin < waves; call->window_begin++)
        gpcc_check(job->session, gpcc_host_operations.run_task(task, call, job->identity, threads));
}

Outcome gpcc_run_on_host(Job *job, int threads)
{
    Session *session = job->session;
    struct gpcc_call *call = job->call;
    if (gpcc_stand_in_for_tasks(job, threads))
        return RUN_DONE;
    HostSetup setup;
    if (!gpcc_set_up_tasks(job, threads, &setup)) {
        job->reason = "there is no memory for each thread's copy of an array";
        return RUN_UNDONE;
    }
    if (gpcc_resident)
        gpcc_host_touches(session, &session->footprint);
    double start = gpcc_profile_clock();
    if (call->steps)
        gpcc_run_steps(job, threads);
    for (long i = 0; i < call->task_count && !call->steps; i++)
        run_task(job, &call->tasks[i], call->tasks[i].flags & GPCC_USES_COPIES ? setup.threads : threads);
    gpcc_record_tasks(job->loop, start);
    free(setup.copies);
    return RUN_DONE;
}
