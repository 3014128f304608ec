#include "reports/rehearsal.h"

#include "launch/host_run.h"
#include "reports/values.h"
#include "support/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* A task with copies of arrays runs in this many pieces, since each needs its own. */
    PIECES_WITH_COPIES = 256,
    RESULT_ALIGNMENT = 64
};

typedef struct {
    const Job *job;
    const Snapshots *snapshots;
    Rehearsal *rehearsal;
    long copy_count;
    char *part; /* the result of one piece */
} Stage;

static void gather_part(const Stage *stage)
{
    Rehearsal *rehearsal = stage->rehearsal;
    for (size_t at = 0; at + sizeof(float) <= rehearsal->result_size; at += sizeof(float)) {
        Mass *mass = &rehearsal->masses[at / sizeof(float)];
        mass->as_float += gpcc_magnitude(stage->part + at, sizeof(float));
        if (at + sizeof(double) <= rehearsal->result_size)
            mass->as_double += gpcc_magnitude(stage->part + at, sizeof(double));
    }
    stage->job->call->combine(rehearsal->result, stage->part);
}

static void run_task(const Stage *stage, const struct gpcc_task *task, Version version)
{
    bool has_copies = task->flags & GPCC_USES_COPIES;
    long count = task->flags & GPCC_FINISHES ? 1 : task->count;
    long pieces = has_copies && stage->copy_count < count ? stage->copy_count : count;
    for (long step = 0; step < pieces; step++) {
        long piece = version == VERSION_FORWARD ? step : pieces - 1 - step;
        long begin = (long)((__int128)count * piece / pieces);
        long end = (long)((__int128)count * (piece + 1) / pieces);
        memcpy(stage->part, stage->job->identity, stage->rehearsal->result_size);
        task->run(task->parameters, begin, end, has_copies ? piece : 0, stage->part);
        if (version == VERSION_FORWARD && (task->flags & GPCC_REDUCES))
            gather_part(stage);
    }
}

static void run_version(const Stage *stage, Version version)
{
    const struct gpcc_call *call = stage->job->call;
    for (long i = 0; i < call->task_count; i++)
        run_task(stage, &call->tasks[i], version);
    gpcc_save_outputs(stage->snapshots, version);
    gpcc_restore_outputs(stage->snapshots, VERSION_BEFORE);
}

static void run_both_ways(const Stage *stage)
{
    Rehearsal *rehearsal = stage->rehearsal;
    run_version(stage, VERSION_FORWARD);
    rehearsal->has_run_forwards = rehearsal->has_stopped_backwards = true;
    run_version(stage, VERSION_BACKWARD);
    rehearsal->has_stopped_backwards = false;
    rehearsal->has_run_backwards = true;
}

static _Noreturn void end_child(void)
{
    _exit(EXIT_SUCCESS);
}

/* However the child ends, it must run none of the program's handlers, and leave neither text nor core. */
static void silence_child(void)
{
    static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        signal(crashes[i], SIG_DFL);
    int nowhere = open("/dev/null", O_WRONLY);
    if (prctl(PR_SET_DUMPABLE, 0) != 0 || atexit(end_child) != 0 || dup2(nowhere, fileno(stdout)) < 0 ||
        dup2(nowhere, fileno(stderr)) < 0)
        end_child();
}

/* Tasks print and stop at once, which only a process of their own can take back. */
static void run_in_child(const Stage *stage)
{
    pid_t child = fork();
    if (child == 0) {
        silence_child();
        run_both_ways(stage);
        end_child();
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    /* An output may be in shared memory. */
    if (!stage->rehearsal->has_run_backwards)
        gpcc_restore_outputs(stage->snapshots, VERSION_BEFORE);
}

static size_t aligned(size_t size)
{
    return (size + RESULT_ALIGNMENT - 1) / RESULT_ALIGNMENT * RESULT_ALIGNMENT;
}

/* The masses are followed by the result, and by room for a part of it. */
static size_t rehearsal_size(size_t result_size)
{
    return aligned(sizeof(Rehearsal) + result_size / sizeof(float) * sizeof(Mass)) + 2 * aligned(result_size);
}

Rehearsal *gpcc_rehearse(Job *job, const Snapshots *snapshots)
{
    size_t result_size = (size_t)job->call->result_size, size = rehearsal_size(result_size);
    Rehearsal *rehearsal = gpcc_map_aside(job->call->site, size);
    char *part = (char *)rehearsal + size - aligned(result_size);
    *rehearsal = (Rehearsal){.result_size = result_size, .result = part - aligned(result_size)};
    memcpy(rehearsal->result, job->identity, result_size);

    HostSetup setup = {0};
    bool has_tasks = job->call->task_count > 0 && gpcc_set_up_tasks(job, PIECES_WITH_COPIES, &setup);
    const Stage stage = {job, snapshots, rehearsal, setup.threads, part};
    gpcc_save_outputs(snapshots, VERSION_BEFORE);
    if (has_tasks && (job->flags & (GPCC_PRINTS | GPCC_STOPS)))
        run_in_child(&stage);
    else if (has_tasks)
        run_both_ways(&stage);
    free(setup.copies);
    return rehearsal;
}

void gpcc_free_rehearsal(Rehearsal *rehearsal)
{
    if (rehearsal)
        gpcc_unmap_aside(rehearsal, rehearsal_size(rehearsal->result_size));
}
