/* A caller puts its work into a free offer, posts that on the pool's board, and starts on it alone. Helpers
   watch the board, and take the offer's seats. When the caller's own call returns, all the work has been
   taken up, so it removes the seats that are left and waits only for the helpers that came. A helper that is
   asleep, busy or without a core therefore delays no one.

   Helpers take no lock. One may look at an offer long after it was withdrawn, so offers are never freed, and
   a helper counts itself as present before it tries for a seat.

   There is a pool for each size of stack, in powers of two. Most programs use one. */
#include "thread_pool.h"

#include "device.h"
#include "support/message.h"
#include "threads.h"

#include <linux/futex.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    CACHE_LINE = 64,
    MAX_OFFERS = 16, /* any further caller works alone */
    /* From 1 MiB to 64 GiB, which stands in for a stack with no limit. */
    LEAST_STACK_BITS = 20,
    POOL_COUNT = 17,
    COPY_STACK_BYTES = 8 << 20, /* the usual limit, so that copies and tasks share a pool */
    /* A thread that waits spins at first, then offers its core to others, and in the end sleeps: in a virtual
       machine, waking takes tens of microseconds. Transfers come in bursts, but host code between two loops
       may take a while. */
    SPIN_NANOSECONDS = 30000,
    COPY_PATIENCE_NANOSECONDS = 200000,
    TASK_PATIENCE_NANOSECONDS = 3000000,
    SPINS_PER_CLOCK = 32
};

typedef struct {
    PoolWork *work;
    void *argument;
    long patience; /* how long to stay awake, in nanoseconds */
} Request;

typedef struct {
    _Alignas(CACHE_LINE) atomic_int seats; /* that are left, if positive */
    atomic_uint present;                   /* helpers that have a seat, or are trying for one */
    atomic_int is_caller_asleep;
    Request request;
} Offer;

typedef struct Helper {
    _Alignas(CACHE_LINE) atomic_int is_asleep;
    int member;
    struct Pool *pool;
    _Atomic(struct Helper *) next;
    pthread_t thread;
    stack_t stack;
} Helper;

typedef struct Pool {
    /* The board, as of the latest offer. */
    _Alignas(CACHE_LINE) atomic_uint serial;
    atomic_uint posted; /* a bit for each offer */
    atomic_int needed;  /* helpers with a higher number stay out, so the same ones get the same data */
    atomic_bool is_dismissed;
    atomic_bool is_crowded; /* it has more threads than cores, so spinning would hold up the work */

    /* Under the lock. */
    _Alignas(CACHE_LINE) unsigned open; /* a bit for each offer */
    int demand;                         /* the seats that those began with */
    int size;
    bool is_full;
    _Atomic(Helper *) first; /* the list only grows, and may be walked without the lock */
    Helper *last;

    Offer offers[MAX_OFFERS];
} Pool;

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static Pool pools[POOL_COUNT];

/* A program's ThreadSanitizer cannot see the atomics of this library, so it is told, if it is there. */
void sanitizer_release(void *token) __asm__("__tsan_release") __attribute__((weak));
void sanitizer_acquire(void *token) __asm__("__tsan_acquire") __attribute__((weak));

static void tell_sanitizer(void (*step)(void *), void *token)
{
    if (step)
        step(token);
}

static long nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Waits for 'word' to differ from 'old'. From the time 'bedtime' on it sleeps, and then returns only after
   wake. Unlike a condition variable, a futex is no point at which the program could cancel the thread. */
static void await_change(const Pool *pool, const atomic_uint *word, unsigned old, atomic_int *is_asleep,
                         long bedtime)
{
    for (long start = nanoseconds(), now = start; now < bedtime; now = nanoseconds()) {
        bool spins = now - start < SPIN_NANOSECONDS && !pool->is_crowded;
        for (int i = 0; i < (spins ? SPINS_PER_CLOCK : 1); i++) {
            if (*word != old)
                return;
            relax();
        }
        if (!spins)
            sched_yield();
    }
    *is_asleep = true;
    while (*word == old && *is_asleep)
        syscall(SYS_futex, is_asleep, FUTEX_WAIT_PRIVATE, true, NULL);
    *is_asleep = false;
}

static void wake(atomic_int *is_asleep)
{
    if (*is_asleep && atomic_exchange(is_asleep, false))
        syscall(SYS_futex, is_asleep, FUTEX_WAKE_PRIVATE, 1);
}

/* Returns how long to stay awake for more. */
static long try_offer(Offer *offer, int member)
{
    long patience = 0;
    offer->present++;
    if (offer->seats > 0 && atomic_fetch_sub(&offer->seats, 1) > 0) {
        const Request request = offer->request;
        tell_sanitizer(sanitizer_acquire, &offer->seats);
        request.work(request.argument, member);
        tell_sanitizer(sanitizer_release, &offer->present);
        patience = request.patience;
    }
    if (--offer->present == 0)
        wake(&offer->is_caller_asleep);
    return patience;
}

static void *help(void *argument)
{
    Helper *helper = argument;
    Pool *pool = helper->pool;
    long patience = COPY_PATIENCE_NANOSECONDS, bedtime = 0;
    for (unsigned seen = pool->serial; !pool->is_dismissed; seen = pool->serial) {
        /* Even one that comes too late stays up, or short steps would have to wake it every time. */
        if (helper->member <= pool->needed) {
            for (unsigned posted = pool->posted; posted; posted &= posted - 1) {
                long asked = try_offer(&pool->offers[__builtin_ctz(posted)], helper->member);
                patience = asked > 0 ? asked : patience;
            }
            bedtime = nanoseconds() + patience;
        }
        await_change(pool, &pool->serial, seen, &helper->is_asleep, bedtime);
    }
    return NULL;
}

static void free_helpers(Pool *pool)
{
    for (Helper *helper = pool->first, *next; helper; helper = next) {
        next = helper->next;
        free(helper);
    }
    pool->first = pool->last = NULL;
}

static void lock_pools(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_pools(void)
{
    pthread_mutex_unlock(&lock);
}

/* Their stacks stay, since the handler of a crash may have forked on one. */
static void forget_parents_helpers(void)
{
    for (Pool *pool = pools; pool < pools + POOL_COUNT; pool++) {
        if (pool->size > 0 || pool->open) {
            free_helpers(pool);
            *pool = (Pool){0};
        }
    }
    unlock_pools();
}

static void watch_forks(void)
{
    pthread_atfork(lock_pools, unlock_pools, forget_parents_helpers);
}

static void dismiss(Pool *pool)
{
    pool->is_dismissed = pool->is_full = true;
    pool->serial++;
    for (Helper *helper = pool->first; helper; helper = helper->next)
        wake(&helper->is_asleep);
    for (const Helper *helper = pool->first; helper; helper = helper->next) {
        pthread_join(helper->thread, NULL);
        gpcc_unmap_stack(&helper->stack);
    }
    free_helpers(pool);
}

/* No thread may sleep in code that dlclose unmaps. This runs after the program's own destructors. A pool that
   is at work shows that this is an exit, which must not wait for it. */
__attribute__((destructor(101))) static void dismiss_pools(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    for (Pool *pool = pools; pool < pools + POOL_COUNT; pool++)
        if (pool->size > 0 && !pool->open)
            dismiss(pool);
    unlock_pools();
}

static size_t stack_bytes_of(const Pool *pool)
{
    return (size_t)1 << (LEAST_STACK_BITS + (pool - pools));
}

static Pool *pool_for(size_t stack_bytes)
{
    Pool *pool = pools;
    while (stack_bytes_of(pool) < stack_bytes && pool + 1 < pools + POOL_COUNT)
        pool++;
    return pool;
}

static bool start_helper(Helper *helper)
{
    if (!gpcc_map_stack(stack_bytes_of(helper->pool), &helper->stack))
        return false;
    bool has_started = gpcc_start_thread(&helper->thread, help, helper, &helper->stack);
    if (!has_started)
        gpcc_unmap_stack(&helper->stack);
    return has_started;
}

static bool add_helper(Pool *pool)
{
    Helper *helper = aligned_alloc(CACHE_LINE, sizeof *helper);
    if (helper)
        *helper = (Helper){.member = pool->size + 1, .pool = pool};
    if (!helper || !start_helper(helper)) {
        free(helper);
        return false;
    }
    *(pool->last ? &pool->last->next : &pool->first) = helper;
    pool->last = helper;
    pool->size++;
    return true;
}

/* Callers together get a helper for each further core, and one caller as many as it asks for. Returns false
   the first time that there is no room. */
static bool grow(Pool *pool, int seats)
{
    int cores = gpcc_core_count(), most = seats < cores ? cores - 1 : seats;
    if (pool->is_full || pool->size >= pool->demand || pool->size >= most)
        return true;
    while (pool->size < pool->demand && pool->size < most && !pool->is_full)
        pool->is_full = !add_helper(pool);
    pool->is_crowded = pool->size >= cores;
    return !pool->is_full;
}

static void warn_of_no_room(const Pool *pool, int threads)
{
    gpcc_warn(NULL,
              "there is room for only %d of the host's threads, each with a stack of %zu MiB" NOTE
              "raise 'ulimit -v' or 'ulimit -u', or lower 'ulimit -s'",
              threads, stack_bytes_of(pool) >> 20);
}

/* Null if there are too many callers. */
static Offer *post(Pool *pool, const Request *request, int seats)
{
    lock_pools();
    int index = __builtin_ctz(~pool->open);
    if (index == MAX_OFFERS) {
        unlock_pools();
        return NULL;
    }
    Offer *offer = &pool->offers[index];
    pool->open |= 1U << index;
    int needed = pool->demand += seats;
    offer->request = *request;
    tell_sanitizer(sanitizer_release, &offer->seats);
    atomic_store_explicit(&offer->seats, seats, memory_order_release);
    atomic_store_explicit(&pool->posted, pool->open, memory_order_relaxed);
    atomic_store_explicit(&pool->needed, needed, memory_order_relaxed);
    pool->serial++;
    bool had_room = grow(pool, seats);
    int threads = pool->size + 1;
    unlock_pools();

    for (Helper *helper = pool->first; helper && helper->member <= needed; helper = helper->next)
        wake(&helper->is_asleep);
    if (!had_room)
        warn_of_no_room(pool, threads);
    return offer;
}

static void withdraw(Pool *pool, Offer *offer, int seats)
{
    offer->seats = 0;
    long bedtime = nanoseconds() + offer->request.patience;
    for (unsigned present; (present = offer->present) > 0;)
        await_change(pool, &offer->present, present, &offer->is_caller_asleep, bedtime);
    tell_sanitizer(sanitizer_acquire, &offer->present);
    lock_pools();
    pool->open &= ~(1U << (offer - pool->offers));
    pool->demand -= seats;
    unlock_pools();
}

static void share(const Request *request, int threads, size_t stack_bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    Pool *pool = pool_for(stack_bytes);
    Offer *offer = threads > 1 ? post(pool, request, threads - 1) : NULL;
    request->work(request->argument, 0);
    if (offer)
        withdraw(pool, offer, threads - 1);
}

void gpcc_work_together(PoolWork *work, void *argument, int threads)
{
    share(&(Request){work, argument, COPY_PATIENCE_NANOSECONDS}, threads, COPY_STACK_BYTES);
}

void gpcc_compute_together(PoolWork *work, void *argument, int threads)
{
    share(&(Request){work, argument, TASK_PATIENCE_NANOSECONDS}, threads, gpcc_own_stack_bytes());
}
