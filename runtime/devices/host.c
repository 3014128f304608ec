/* The host as a device: runs tasks on OpenMP threads. */
#include "device.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From omp.h, which only gcc itself can parse. */
int omp_get_num_procs(void);
int omp_get_max_threads(void);
int omp_in_parallel(void);

enum {
    CACHE_LINE = 64,
    /* A large task is cut finer than one piece per thread, to even out unequal iterations. A small one is
       not, so that each thread finds the same data in its cache at the next time step. */
    WORK_PER_PIECE = 1000000,
    MAX_PIECES_PER_THREAD = 64,
    /* Results up to this size in all stay on the stack. */
    LOCAL_RESULT_BYTES = 4096
};

static atomic_int core_limit = INT_MAX;
static bool is_forked_child;

void gpcc_limit_cores(int count)
{
    core_limit = count < 1 ? 1 : count;
}

int gpcc_core_count(void)
{
    static atomic_int cores; /* asking is a system call */
    if (cores == 0)
        cores = omp_get_num_procs();
    return cores < core_limit ? cores : core_limit;
}

static void note_fork(void)
{
    is_forked_child = true;
}

/* OpenMP's threads do not survive a fork, and a child that asks for them hangs. The program may have
   started them itself, so forks count from before its own constructors. */
__attribute__((constructor(101))) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

static int task_threads(void)
{
    if (is_forked_child || omp_in_parallel())
        return 1;
    int threads = omp_get_max_threads();
    if (threads > core_limit && !getenv("OMP_NUM_THREADS"))
        return core_limit;
    return threads;
}

typedef struct {
    const struct gpcc_task *task;
    long count;    /* of iterations */
    long pieces;   /* at most 'count' */
    long threads;  /* at most 'pieces' */
    char *results; /* one for each piece, if the task reduces */
    size_t result_size, result_stride;
    const void *identity;
    atomic_long next_piece;
} Division;

static long piece_begin(const Division *division, long piece)
{
    long longer_pieces = division->count % division->pieces;
    return division->count / division->pieces * piece + (piece < longer_pieces ? piece : longer_pieces);
}

static void run_piece(const Division *division, long piece, long thread)
{
    void *result = NULL;
    if (division->results) {
        result = division->results + (size_t)piece * division->result_stride;
        memcpy(result, division->identity, division->result_size);
    }
    division->task->run(division->task->parameters, piece_begin(division, piece),
                        piece_begin(division, piece + 1), thread, result);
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

/* OpenMP's threads wait inside its library for ever, so dlclose must not unmap that along with us. */
static void keep_openmp_loaded(void)
{
    (void)dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* ThreadSanitizer cannot see how OpenMP's threads wait for each other, so it is told, if it is there. */
void sanitizer_release(void *token) __asm__("__tsan_release") __attribute__((weak));
void sanitizer_acquire(void *token) __asm__("__tsan_acquire") __attribute__((weak));

static void tell_sanitizer(void (*step)(void *), void *token)
{
    if (step)
        step(token);
}

__attribute__((no_sanitize("thread"))) static void run_shares(Division *division, int team_size)
{
    if (division->threads == 1) {
        run_share(division, 0);
        return;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, keep_openmp_loaded);
    char start, end;
    tell_sanitizer(sanitizer_release, &start);
    /* OpenMP may give fewer threads than asked for; then some run several shares. Asking for fewer than
       last time would end threads that the next task has to start again. */
#pragma omp parallel for schedule(static, 1) num_threads(team_size)
    for (long thread = 0; thread < division->threads; thread++) {
        tell_sanitizer(sanitizer_acquire, &start);
        run_share(division, thread);
        tell_sanitizer(sanitizer_release, &end);
    }
    tell_sanitizer(sanitizer_acquire, &end);
}

static long count_pieces(long iterations, double work, int threads)
{
    if (threads <= 1)
        return 1;
    double wanted = work / threads / WORK_PER_PIECE;
    long per_thread = 1;
    if (wanted > 1)
        per_thread = wanted < MAX_PIECES_PER_THREAD ? (long)wanted : MAX_PIECES_PER_THREAD;
    return per_thread * threads < iterations ? per_thread * threads : iterations;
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
    if (!(task->flags & GPCC_REDUCES)) {
        run_shares(&division, threads);
        return DEVICE_OK;
    }

    _Alignas(CACHE_LINE) char local_results[LOCAL_RESULT_BYTES];
    division.identity = identity;
    division.result_size = (size_t)call->result_size;
    division.result_stride = (division.result_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    size_t bytes = division.result_stride * (size_t)division.pieces;
    division.results = bytes <= sizeof local_results ? local_results : aligned_alloc(CACHE_LINE, bytes);
    if (!division.results)
        return gpcc_device_out_of_host_memory();
    run_shares(&division, threads);
    for (long piece = 0; piece < division.pieces; piece++)
        call->combine(call->result, division.results + (size_t)piece * division.result_stride);
    if (division.results != local_results)
        free(division.results);
    return DEVICE_OK;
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
