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

static const uint64_t HASH_PRIME = 0x100000001b3; /* FNV's */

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

static long count_of(const struct gpcc_task *task)
{
    return task->flags & GPCC_FINISHES ? 1 : task->count;
}

static long pieces_of(const Stage *stage, const struct gpcc_task *task)
{
    bool has_few_copies = (task->flags & GPCC_USES_COPIES) && stage->copy_count < count_of(task);
    return has_few_copies ? stage->copy_count : count_of(task);
}

/* Returns a hash of the piece's part of the result. The sum of these is the same in any order. */
static uint64_t run_piece(const Stage *stage, const struct gpcc_task *task, long piece)
{
    long count = count_of(task), pieces = pieces_of(stage, task);
    long begin = (long)((__int128)count * piece / pieces);
    long end = (long)((__int128)count * (piece + 1) / pieces);
    memcpy(stage->part, stage->job->identity, stage->rehearsal->result_size);
    task->run(task->parameters, begin, end, task->flags & GPCC_USES_COPIES ? piece : 0, stage->part);
    uint64_t hash = 0;
    for (size_t at = 0; (task->flags & GPCC_REDUCES) && at < stage->rehearsal->result_size; at++)
        hash = (hash ^ (unsigned char)stage->part[at]) * HASH_PRIME;
    return hash;
}

/* Returns the sum of the pieces' hashes. */
static uint64_t run_version(const Stage *stage, Version version)
{
    const struct gpcc_call *call = stage->job->call;
    uint64_t terms = 0;
    for (const struct gpcc_task *task = call->tasks; task < call->tasks + call->task_count; task++) {
        for (long step = 0, pieces = pieces_of(stage, task); step < pieces; step++) {
            terms += run_piece(stage, task, version == VERSION_FORWARD ? step : pieces - 1 - step);
            if (version == VERSION_FORWARD && (task->flags & GPCC_REDUCES))
                gather_part(stage);
        }
    }
    gpcc_save_outputs(stage->snapshots, version);
    gpcc_restore_outputs(stage->snapshots, VERSION_BEFORE);
    return terms;
}

/* Runs the pieces whose number has this bit set, or clear. Returns the sum of their hashes. */
static uint64_t run_half(const Stage *stage, long bit, bool is_set)
{
    const struct gpcc_call *call = stage->job->call;
    uint64_t terms = 0;
    for (long piece = 0, pieces = pieces_of(stage, call->tasks); piece < pieces; piece++) {
        if (((piece & bit) != 0) != is_set)
            continue;
        terms += run_piece(stage, call->tasks, piece);
        if ((call->tasks->flags & GPCC_REDUCES) && !stage->rehearsal->has_raced_result)
            call->combine(stage->rehearsal->raced_result, stage->part);
    }
    return terms;
}

/* Any two pieces differ in some bit of their numbers, and so fall into different halves once. */
static void run_in_halves(const Stage *stage, uint64_t forward_terms)
{
    const Snapshots *snapshots = stage->snapshots;
    Rehearsal *rehearsal = stage->rehearsal;
    for (long bit = 1; bit < pieces_of(stage, stage->job->call->tasks); bit *= 2) {
        if (!rehearsal->has_raced_result)
            memcpy(rehearsal->raced_result, stage->job->identity, rehearsal->result_size);
        uint64_t terms = run_half(stage, bit, false);
        gpcc_save_outputs(snapshots, VERSION_FIRST_HALF);
        gpcc_restore_outputs(snapshots, VERSION_BEFORE);
        terms += run_half(stage, bit, true);
        for (size_t i = 0; i < snapshots->outputs.count; i++)
            if (snapshots->outputs.items[i].may_race)
                gpcc_merge_halves(snapshots, &snapshots->outputs.items[i]);
        gpcc_restore_outputs(snapshots, VERSION_BEFORE);
        rehearsal->has_raced_result |= terms != forward_terms;
    }
}

/* Halves need a single task that runs the iterations. */
static bool needs_halves(const Stage *stage)
{
    const struct gpcc_call *call = stage->job->call;
    for (long i = 1; i < call->task_count; i++)
        if (!(call->tasks[i].flags & GPCC_FINISHES) || (call->tasks[i].flags & GPCC_REDUCES))
            return false;
    for (size_t i = 0; i < stage->snapshots->outputs.count; i++)
        if (stage->snapshots->outputs.items[i].may_race)
            return true;
    return false;
}

static void run_all_ways(const Stage *stage)
{
    Rehearsal *rehearsal = stage->rehearsal;
    uint64_t terms = run_version(stage, VERSION_FORWARD);
    rehearsal->has_run_forwards = rehearsal->has_stopped_backwards = true;
    run_version(stage, VERSION_BACKWARD);
    rehearsal->has_stopped_backwards = false;
    rehearsal->has_run_backwards = true;
    if (!needs_halves(stage))
        return;
    for (size_t i = 0; i < stage->snapshots->outputs.count; i++) {
        const Output *output = &stage->snapshots->outputs.items[i];
        memcpy(gpcc_saved(stage->snapshots, VERSION_RACED, output),
               gpcc_saved(stage->snapshots, VERSION_FORWARD, output), gpcc_box_bytes(&output->box));
    }
    run_in_halves(stage, terms);
    rehearsal->has_run_halves = true;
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
        run_all_ways(stage);
        end_child();
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    /* An output may be in shared memory. */
    gpcc_restore_outputs(stage->snapshots, VERSION_BEFORE);
}

static size_t aligned(size_t size)
{
    return (size + RESULT_ALIGNMENT - 1) / RESULT_ALIGNMENT * RESULT_ALIGNMENT;
}

/* The masses are followed by the two results, and by room for a part of one. */
static size_t rehearsal_size(size_t result_size)
{
    return aligned(sizeof(Rehearsal) + result_size / sizeof(float) * sizeof(Mass)) + 3 * aligned(result_size);
}

Rehearsal *gpcc_rehearse(Job *job, const Snapshots *snapshots)
{
    size_t result_size = (size_t)job->call->result_size, size = rehearsal_size(result_size);
    Rehearsal *rehearsal = gpcc_map_aside(job->call->site, size);
    char *part = (char *)rehearsal + size - aligned(result_size);
    *rehearsal = (Rehearsal){.result_size = result_size,
                             .result = part - aligned(result_size),
                             .raced_result = part - 2 * aligned(result_size)};
    memcpy(rehearsal->result, job->identity, result_size);

    HostSetup setup = {0};
    bool has_tasks = job->call->task_count > 0 && gpcc_set_up_tasks(job, PIECES_WITH_COPIES, &setup);
    const Stage stage = {job, snapshots, rehearsal, setup.threads, part};
    gpcc_save_outputs(snapshots, VERSION_BEFORE);
    if (has_tasks && (job->flags & (GPCC_PRINTS | GPCC_STOPS)))
        run_in_child(&stage);
    else if (has_tasks)
        run_all_ways(&stage);
    free(setup.copies);
    return rehearsal;
}

void gpcc_free_rehearsal(Rehearsal *rehearsal)
{
    if (rehearsal)
        gpcc_unmap_aside(rehearsal, rehearsal_size(rehearsal->result_size));
}
