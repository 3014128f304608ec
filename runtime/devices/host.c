/* The host as a device: runs tasks on the thread pool.

   A task's iterations are cut into pieces, and the pieces are dealt into shares, which the task knows as its
   threads. Neither depends on how many real threads turn up, so results do not. */
#include "cores.h"
#include "device.h"
#include "support/environment.h"
#include "thread_pool.h"

#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CACHE_LINE = 64,
    MAX_THREADS = 1024,
    /* A large task is cut finer than one piece per thread, to even out unequal iterations. A small one is
       not, so that each thread finds the same data in its cache at the next time step. */
    WORK_PER_PIECE = 1000000,
    MAX_PIECES_PER_THREAD = 64,
    /* Results up to this size in all stay on the stack. */
    LOCAL_RESULT_BYTES = 4096
};

static bool is_forked_child;
static _Thread_local bool is_sharing_task;

static void note_fork(void)
{
    is_forked_child = true;
}

/* A program that forks shares out the cores by itself, often before its first marked loop. */
__attribute__((constructor(101))) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

static int task_threads(void)
{
    int threads = is_forked_child || is_sharing_task ? 1 : gpcc_wanted_threads();
    return threads < MAX_THREADS ? threads : MAX_THREADS;
}

/* What the C library keeps for each thread, and iterations obey. */
typedef struct {
    femode_t modes; /* rounding, flushing to zero and traps */
    int exceptions; /* the flags that are already raised */
    locale_t locale;
} Environment;

typedef struct {
    const struct gpcc_task *task;
    long count;    /* of iterations */
    long pieces;   /* at most 'count' */
    long threads;  /* at most 'pieces' */
    char *results; /* one for each piece, if the task reduces */
    size_t result_size, result_stride;
    const void *identity;
    Environment callers;
    atomic_bool *is_taken; /* for each share */

    _Alignas(CACHE_LINE) atomic_long next_piece;
    atomic_int exceptions;  /* further flags that helpers have raised */
    atomic_long last_error; /* the last piece that set errno in the high half, and the value in the low */
} Division;

static long piece_begin(const Division *division, long piece)
{
    long longer_pieces = division->count % division->pieces;
    return division->count / division->pieces * piece + (piece < longer_pieces ? piece : longer_pieces);
}

static void note_error(Division *division, long piece, int error)
{
    long mine = piece << 32 | (unsigned)error, last = division->last_error;
    while (last < mine && !atomic_compare_exchange_weak(&division->last_error, &last, mine))
        continue;
}

static void run_piece(Division *division, long piece, long thread)
{
    void *result = NULL;
    if (division->results) {
        result = division->results + (size_t)piece * division->result_stride;
        memcpy(result, division->identity, division->result_size);
    }
    errno = 0;
    division->task->run(division->task->parameters, piece_begin(division, piece),
                        piece_begin(division, piece + 1), thread, result);
    if (errno != 0)
        note_error(division, piece, errno);
}

static void run_share(Division *division, long thread)
{
    bool is_fixed = division->pieces == division->threads;
    long piece = thread;
    while (piece < division->pieces) {
        run_piece(division, piece, thread);
        piece = is_fixed ? piece + division->threads : atomic_fetch_add(&division->next_piece, 1);
    }
}

/* A thread takes the share of its own number first, whose data it has in its cache from the last time step.
   Then it takes those that no one has come for. */
static void take_shares(Division *division, int member)
{
    is_sharing_task = true;
    if (member < division->threads && !atomic_exchange(&division->is_taken[member], true))
        run_share(division, member);
    for (long share = 1; share < division->threads; share++)
        if (!division->is_taken[share] && !atomic_exchange(&division->is_taken[share], true))
            run_share(division, share);
    is_sharing_task = false;
}

/* Clearing flags is slow, so a helper keeps those that the caller has anyway. */
static void stand_in_for_caller(Division *division, int member)
{
    const Environment *callers = &division->callers;
    if (gpcc_raised_exceptions() & ~callers->exceptions)
        feclearexcept(FE_ALL_EXCEPT);
    fesetmode(&callers->modes);
    uselocale(callers->locale);
    take_shares(division, member);
    int raised = gpcc_raised_exceptions() & ~callers->exceptions;
    if (raised)
        division->exceptions |= raised;
    uselocale(LC_GLOBAL_LOCALE);
    fesetmode(FE_DFL_MODE);
}

static void join_task(void *division, int member)
{
    if (member == 0)
        take_shares(division, 0);
    else
        stand_in_for_caller(division, member);
}

static void run_on_pool(Division *division)
{
    _Alignas(CACHE_LINE) atomic_bool is_taken[MAX_THREADS];
    for (long share = 0; share < division->threads; share++)
        atomic_init(&is_taken[share], false);
    division->is_taken = is_taken;
    fegetmode(&division->callers.modes);
    division->callers.exceptions = gpcc_raised_exceptions();
    division->callers.locale = uselocale(NULL);
    gpcc_compute_together(join_task, division, (int)division->threads);
    division->is_taken = NULL;
    if (division->exceptions)
        fesetexcept(division->exceptions);
}

static void run_shares(Division *division)
{
    if (division->threads == 1)
        run_share(division, 0);
    else
        run_on_pool(division);
}

/* It does not divide reals, which would raise a flag that the program can see. */
static long count_pieces(long iterations, double work, int threads)
{
    if (threads <= 1)
        return 1;
    long per_thread = 1;
    while (per_thread < MAX_PIECES_PER_THREAD &&
           work >= (double)((per_thread + 1) * threads * WORK_PER_PIECE))
        per_thread++;
    return per_thread * threads < iterations ? per_thread * threads : iterations;
}

static DeviceStatus run_and_reduce(Division *division, const struct gpcc_call *call, const void *identity)
{
    _Alignas(CACHE_LINE) char local_results[LOCAL_RESULT_BYTES];
    division->identity = identity;
    division->result_size = (size_t)call->result.size;
    division->result_stride = (division->result_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    size_t bytes = division->result_stride * (size_t)division->pieces;
    char *results = bytes <= sizeof local_results ? local_results : aligned_alloc(CACHE_LINE, bytes);
    if (!results)
        return gpcc_device_out_of_host_memory();
    division->results = results;
    run_shares(division);
    division->results = NULL;
    for (long piece = 0; piece < division->pieces; piece++)
        call->result.combine(call->result.record, results + (size_t)piece * division->result_stride);
    if (results != local_results)
        free(results);
    return DEVICE_OK;
}

static DeviceStatus run_task(const struct gpcc_task *task, const struct gpcc_call *call, const void *identity,
                             int threads)
{
    Division division = {.task = task, .count = task->flags & GPCC_FINISHES ? 1 : task->count};
    if (division.count < 1)
        return DEVICE_OK;
    /* What a thread adds up in its own copy of an array must not depend on timing. */
    division.pieces = count_pieces(division.count, task->flags & GPCC_USES_COPIES ? 0 : call->work, threads);
    division.threads = threads > 1 && threads < division.pieces ? threads : division.pieces;
    division.next_piece = division.threads;

    int saved_errno = errno;
    DeviceStatus status = DEVICE_OK;
    if (task->flags & GPCC_REDUCES)
        status = run_and_reduce(&division, call, identity);
    else
        run_shares(&division);
    errno = division.last_error ? (int)division.last_error : saved_errno;
    return status;
}

static DeviceStatus count_devices(int *count)
{
    *count = 1;
    return DEVICE_OK;
}

static Device host = {.operations = &gpcc_host_operations, .properties = {.name = "host", .warp_size = 1}};

static void describe_host(void)
{
    host.properties.multiprocessors = gpcc_core_count();
    host.properties.threads_per_multiprocessor = 1;
    host.properties.memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

static DeviceStatus open_device(int ordinal, Device **device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (ordinal != 0)
        return gpcc_device_fail(DEVICE_ABSENT, "there is no host device %d", ordinal);
    pthread_once(&once, describe_host);
    *device = &host;
    return DEVICE_OK;
}

static bool is_usable(const Device *device)
{
    (void)device;
    return true;
}

const DeviceOperations gpcc_host_operations = {
    .name = "host",
    .count = count_devices,
    .open = open_device,
    .is_usable = is_usable,
    .task_threads = task_threads,
    .run_task = run_task,
};
