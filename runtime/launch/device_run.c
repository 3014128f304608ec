/* Runs a loop on the device: first everything that can fail for lack of memory, then the kernels. */
#include "launch/job.h"

#include "support/message.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

enum {
    COPY_BUDGET = 192 << 20,
    /* The device reserves this for every thread that it can hold. */
    RECURSION_STACK_BYTES = 16 << 10
};

/* Launching a kernel this short takes longer than running it. */
static const double BRIEF_SECONDS = 5e-6;

static Kernel *loaded_kernel(const Job *job, const struct gpcc_kernel *kernel)
{
    Kernel *loaded = NULL;
    gpcc_check(job->session, gpcc_find_kernel(job->session->device, job->loop, kernel->name, &loaded));
    return loaded;
}

static long blocks_of(LaunchShape shape)
{
    return (long)shape.grid[0] * shape.grid[1] * shape.grid[2];
}

static long threads_of(LaunchShape shape)
{
    return blocks_of(shape) * shape.block[0] * shape.block[1] * shape.block[2];
}

static bool starts_copies(const struct gpcc_kernel *kernel)
{
    return (kernel->flags & (GPCC_USES_COPIES | GPCC_FINISHES)) == GPCC_USES_COPIES;
}

static bool prepare_copies(Job *job, Window window)
{
    const DeviceProperties *card = &job->session->device->properties;
    job->copy_count = (long)card->multiprocessors * card->threads_per_multiprocessor;
    long wanted = 1;
    for (long i = 0; i < job->call->kernel_count; i++) {
        const struct gpcc_kernel *kernel = &job->call->kernels[i];
        long threads = threads_of(gpcc_choose_shape(job, kernel, loaded_kernel(job, kernel), window));
        if (starts_copies(kernel) && threads > wanted)
            wanted = threads;
    }
    size_t bytes = gpcc_copy_bytes(job);
    size_t budget =
        gpcc_settings.memory_limit / 4 < COPY_BUDGET ? gpcc_settings.memory_limit / 4 : COPY_BUDGET;
    job->copy_count = gpcc_affordable_copies(job, wanted, budget);
    while (!gpcc_make_room(job->session, bytes * (size_t)job->copy_count, &job->copies)) {
        if (job->copy_count == 1)
            return false;
        job->copy_count /= 2;
    }
    gpcc_lay_out_copies(job, job->copies.memory, job->copy_count);
    return true;
}

static bool prepare_kernels(Job *job, Window window)
{
    if ((job->flags & GPCC_USES_COPIES) && !prepare_copies(job, window))
        return false;
    if (job->call->totals_size > 0) {
        if (!gpcc_make_room(job->session, (size_t)job->call->totals_size, &job->totals))
            return false;
        job->call->totals = job->totals.memory;
    }
    if (job->call->stage > 0 && !gpcc_prepare_stage(job->session, job->call))
        return false;
    if (job->flags & GPCC_RECURSES)
        ON_DEVICE(job->session, reserve_stack, RECURSION_STACK_BYTES);
    long blocks = 0;
    for (long i = 0; i < job->call->kernel_count; i++) {
        const struct gpcc_kernel *kernel = &job->call->kernels[i];
        if (!(kernel->flags & GPCC_REDUCES))
            continue;
        long needed = blocks_of(gpcc_choose_shape(job, kernel, loaded_kernel(job, kernel), window));
        blocks = needed > blocks ? needed : blocks;
    }
    return gpcc_prepare_status(job->session, job->call, job->flags, (size_t)blocks);
}

/* A smaller window may get a grid of another shape, with more blocks. */
static void fit_partials(const Job *job, LaunchShape *shape)
{
    long most = (long)job->session->status.partials.size / job->call->result_size;
    for (int axis = 2; axis >= 0; axis--) {
        while (blocks_of(*shape) > most && shape->grid[axis] > 1)
            shape->grid[axis] = (shape->grid[axis] + 1) / 2;
    }
}

/* Later stages need its whole result, so it runs in one launch. */
static bool is_reducing_stage(const struct gpcc_call *call)
{
    return call->stage > 0 && call->result_size > 0;
}

static void launch_kernels(Job *job, Window window)
{
    Session *session = job->session;
    struct gpcc_call *call = job->call;
    call->window_begin = window.begin;
    call->window_end = window.end;
    bool is_brief = session->device->operations->launch_brief && gpcc_busy_seconds(call, 0) < BRIEF_SECONDS;
    for (long i = 0; i < call->kernel_count; i++) {
        const struct gpcc_kernel *kernel = &call->kernels[i];
        Kernel *loaded = loaded_kernel(job, kernel);
        LaunchShape shape = gpcc_choose_shape(job, kernel, loaded, window);
        if ((kernel->flags & GPCC_REDUCES) && call->result_size > 0) {
            fit_partials(job, &shape);
            if (is_reducing_stage(call))
                gpcc_expect_stage_result(session, call);
            else
                gpcc_expect_result(session, call);
        }
        if (starts_copies(kernel))
            gpcc_set_copy_count(job, threads_of(shape));
        gpcc_begin_timing(session, job->loop);
        session->is_busy = true;
        session->status.last_launched = call->site;
        if (is_brief)
            ON_STREAM(session, launch_brief, &loaded->loaded, &shape, kernel->parameters);
        else
            ON_STREAM(session, launch, &loaded->loaded, &shape, kernel->parameters);
        gpcc_end_timing(session);
    }
    if (is_reducing_stage(call))
        gpcc_note_stage_result(session);
}

void gpcc_launch_window(Job *job, Window window)
{
    if (job->call->steps)
        gpcc_run_steps(job, 0);
    else if (!(job->flags & GPCC_IN_WAVES))
        launch_kernels(job, window);
    else
        for (long wave = 0; wave < job->call->kernel_waves; wave++)
            launch_kernels(job, (Window){wave, wave + 1});
}

static bool checks_ranges(const struct gpcc_call *call)
{
    for (long i = 0; i < call->access_count; i++) {
        if ((call->accesses[i].flags & GPCC_UNBOUNDED) || call->accesses[i].target >= 0)
            return true;
    }
    return false;
}

/* A range fault is an error whenever it is noticed. Text and exits must keep their place in the program. */
static bool must_be_awaited(const Job *job)
{
    return (job->flags & (GPCC_PRINTS | GPCC_STOPS)) || job->session->footprint.is_narrowed ||
           ((job->flags & GPCC_MAY_FAULT) && !checks_ranges(job->call));
}

/* Returns whether the run stands. */
static bool await_kernels(Job *job, bool is_tentative)
{
    Session *session = job->session;
    struct gpcc_fault fault = gpcc_take_fault(session, job->call);
    size_t size = 0;
    bool has_overflowed = false;
    char *records = job->flags & GPCC_PRINTS ? gpcc_read_log(session, &size, &has_overflowed) : NULL;
    job->loop->is_quiet = !records;
    bool has_strayed = fault.kind == GPCC_FAULT_RANGE && session->footprint.is_narrowed;
    if (has_strayed || (has_overflowed && is_tentative)) {
        job->loop->needs_extent |= has_strayed;
        job->reason = has_strayed ? "an index leads from one of its arrays past another"
                                  : "it prints more than the device can hold";
        free(records);
        return false;
    }
    /* Under GP_VERIFY the original loop is still to come. */
    if (!session->verification || fault.kind)
        gpcc_print_log(records, size);
    free(records);
    if (has_overflowed)
        gpcc_fatal(job->call->site,
                   "this loop printed more than the %zu bytes that the device can hold" NOTE
                   "print from a loop on the host instead",
                   size);
    if (fault.kind)
        gpcc_act_on_fault(session, job->call, fault);
    return true;
}

static const char *take_race(const Session *session)
{
    const DeviceOperations *operations = session->device->operations;
    return operations->take_race ? operations->take_race(session->stream) : NULL;
}

/* GP_VERIFY says more about a false claim than this can. */
static void report_race(const Job *job)
{
    const char *race = take_race(job->session);
    if (!race || gpcc_settings.verifies)
        return;
    gpcc_settle(job->session); /* a fault may be the cause */
    gpcc_fatal(job->call->site, "two threads of this loop race: %s", race);
}

static void undo(Job *job)
{
    Session *session = job->session;
    take_race(session); /* a run that does not stand may race */
    gpcc_end_backup(job, true);
    /* A block that stopped early has not counted itself. */
    gpcc_retire_block(session, &session->status.counter);
    session->status.result_count = 0;
}

static Outcome run_placed(Job *job, Window window, bool may_undo)
{
    bool is_tentative = may_undo && (job->session->footprint.is_narrowed ||
                                     ((job->flags & GPCC_PRINTS) && !job->loop->is_quiet));
    bool may_split = may_undo && !must_be_awaited(job) && !is_reducing_stage(job->call);
    long chunks = may_split ? gpcc_count_chunks(job) : 1;
    gpcc_provide_inputs(job, chunks > 1 ? USES_WHOLE : USES_ALL);
    if (!gpcc_expose_outputs(job) || (is_tentative && !gpcc_back_up(job)))
        return RUN_NO_MEMORY;
    if (chunks > 1) {
        gpcc_run_pipeline(job, chunks);
    } else {
        gpcc_launch_window(job, window);
        if (must_be_awaited(job) && !await_kernels(job, is_tentative)) {
            undo(job);
            return RUN_UNDONE;
        }
        gpcc_commit_outputs(job);
    }
    gpcc_fold_results(job->session, job->call);
    return RUN_DONE;
}

Outcome gpcc_run_window(Job *job, Window window, bool may_undo)
{
    Outcome outcome = RUN_NO_MEMORY;
    if (gpcc_place_arrays(job) && prepare_kernels(job, window))
        outcome = run_placed(job, window, may_undo);
    if (outcome == RUN_DONE)
        report_race(job);
    if (job->backups.count > 0)
        gpcc_end_backup(job, false);
    gpcc_retire_block(job->session, &job->copies);
    gpcc_retire_block(job->session, &job->map);
    gpcc_retire_block(job->session, &job->totals);
    gpcc_evict_stack(job);
    return outcome;
}

Outcome gpcc_run_on_device(Job *job)
{
    Session *session = job->session;
    const Window whole = {0, job->call->iterations};
    bool had_mirrors = session->mirrors.ranges.count > 0;
    gpcc_resident = 1;
    Outcome outcome = gpcc_run_window(job, whole, true);
    /* A stage leaves these remedies to its loops, which need less room one by one. */
    if (outcome == RUN_NO_MEMORY && job->call->stage > 0)
        return outcome;
    if (outcome == RUN_NO_MEMORY && had_mirrors) {
        /* Its own mirrors may be larger than it needs. */
        gpcc_evict_mirrors(session, ALL_MEMORY);
        outcome = gpcc_run_window(job, whole, true);
    }
    if (outcome == RUN_NO_MEMORY) {
        gpcc_evict_mirrors(session, ALL_MEMORY);
        outcome = gpcc_run_in_tiles(job);
    }
    if (session->reaches.count > 0)
        gpcc_forget_overwritten_reaches(&session->reaches, &session->footprint);
    return outcome;
}
