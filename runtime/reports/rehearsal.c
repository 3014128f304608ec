#include "reports/rehearsal.h"

#include "launch/host_run.h"
#include "reports/values.h"
#include "support/message.h"

#include <stdlib.h>
#include <string.h>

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

static long count_of(const struct gpcc_task *task)
{
    return task->flags & GPCC_FINISHES ? 1 : task->count;
}

static long pieces_of(const Stage *stage, const struct gpcc_task *task)
{
    bool has_few_copies = (task->flags & GPCC_USES_COPIES) && stage->copy_count < count_of(task);
    return has_few_copies ? stage->copy_count : count_of(task);
}

static void run_piece(const Stage *stage, const struct gpcc_task *task, long piece)
{
    long count = count_of(task), pieces = pieces_of(stage, task);
    long begin = (long)((__int128)count * piece / pieces);
    long end = (long)((__int128)count * (piece + 1) / pieces);
    memcpy(stage->part, stage->job->identity, stage->rehearsal->result_size);
    gpcc_run_piece(task, begin, end, task->flags & GPCC_USES_COPIES ? piece : 0, stage->part);
}

/* Returns whether it ran to its end. */
static bool run_version(const Stage *stage, Version version)
{
    struct gpcc_call *call = stage->job->call;
    struct gpcc_fault fault = {0};
    call->status = (struct gpcc_status){.fault = &fault};
    for (const struct gpcc_task *task = call->tasks; task < call->tasks + call->task_count; task++) {
        for (long step = 0, pieces = pieces_of(stage, task); step < pieces && !fault.kind; step++) {
            run_piece(stage, task, version == VERSION_FORWARD ? step : pieces - 1 - step);
            if (version == VERSION_FORWARD && (task->flags & GPCC_REDUCES))
                gather_part(stage);
        }
    }
    call->status.fault = NULL;
    gpcc_save_outputs(stage->snapshots, version);
    gpcc_restore_outputs(stage->snapshots, VERSION_BEFORE);
    return !fault.kind;
}

static size_t aligned(size_t size)
{
    return (size + RESULT_ALIGNMENT - 1) / RESULT_ALIGNMENT * RESULT_ALIGNMENT;
}

/* The masses are followed by the result, and by room for a part of one. */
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
    rehearsal->has_run_forwards = has_tasks && run_version(&stage, VERSION_FORWARD);
    rehearsal->has_run_backwards = rehearsal->has_run_forwards && run_version(&stage, VERSION_BACKWARD);
    free(setup.copies);
    return rehearsal;
}

void gpcc_free_rehearsal(Rehearsal *rehearsal)
{
    if (rehearsal)
        gpcc_unmap_aside(rehearsal, rehearsal_size(rehearsal->result_size));
}
