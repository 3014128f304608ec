/* Blocks run one after another, so a time tells an access's launch and block, and whether a barrier has
   passed since. Only the lanes of a warp need vector clocks. Shuffles and votes order no memory.

   A fence and then a signal release what came before the fence. Observing and then a fence acquires all that
   has been released in the launch, at whatever address: that may hide a race, but never invents one. */
#include "order.h"

#include "sim_device.h"

#include <stdlib.h>
#include <string.h>

enum {
    WARP_SIZE = GPCC_SIM_WARP_SIZE
};

/* Covers the block's accesses up to 'barrier', and the thread's own up to 'fence'. */
typedef struct {
    uint64_t block_start, barrier, fence;
    unsigned thread;
} Release;

/* What is left from earlier blocks is too old to matter. */
typedef struct {
    Release fenced;
    uint64_t observed, acquired; /* it has seen, and then fenced, the releases up to these times */
    uint64_t lanes[WARP_SIZE];   /* it follows each lane of its warp up to this time */
} Thread;

Clock gpcc_sim_clock;

static Thread threads[SIM_MAX_BLOCK_THREADS];
static uint64_t acquired_by_any, acquired_by_all; /* of the block's threads */
static struct {
    struct {
        Release release;
        uint64_t time;
    } *items;
    size_t count, capacity;
} releases;

void gpcc_order_begin_launch(void)
{
    gpcc_sim_clock.launch_start = ++gpcc_sim_clock.now;
    releases.count = 0;
}

void gpcc_order_begin_block(void)
{
    gpcc_sim_clock.block_start = gpcc_sim_clock.barrier = ++gpcc_sim_clock.now;
    acquired_by_any = acquired_by_all = 0;
}

void gpcc_order_switch_to(unsigned thread)
{
    gpcc_sim_clock.thread = thread;
    gpcc_sim_clock.now++;
}

void gpcc_order_pass_barrier(void)
{
    gpcc_sim_clock.barrier = gpcc_sim_clock.now;
    acquired_by_all = acquired_by_any;
}

void gpcc_order_pass_warp_barrier(unsigned warp, unsigned lanes)
{
    Thread *first = &threads[warp * WARP_SIZE];
    uint64_t joined[WARP_SIZE] = {0};
    for (unsigned rest = lanes; rest; rest &= rest - 1) {
        const uint64_t *known = first[__builtin_ctz(rest)].lanes;
        for (int lane = 0; lane < WARP_SIZE; lane++)
            joined[lane] = known[lane] > joined[lane] ? known[lane] : joined[lane];
        joined[__builtin_ctz(rest)] = gpcc_sim_clock.now;
    }
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        memcpy(first[__builtin_ctz(rest)].lanes, joined, sizeof joined);
}

void gpcc_order_fence(void)
{
    Clock *clock = &gpcc_sim_clock;
    Thread *thread = &threads[clock->thread];
    thread->fenced = (Release){clock->block_start, clock->barrier, clock->now++, clock->thread};
    if (thread->observed < clock->block_start)
        return;
    thread->acquired = thread->observed;
    if (thread->acquired > acquired_by_any)
        acquired_by_any = thread->acquired;
}

bool gpcc_order_signal(void)
{
    Release *fenced = &threads[gpcc_sim_clock.thread].fenced;
    if (fenced->block_start != gpcc_sim_clock.block_start)
        return true;
    if (releases.count == releases.capacity) {
        size_t capacity = 2 * releases.capacity + 64;
        void *items = realloc(releases.items, capacity * sizeof *releases.items);
        if (!items)
            return false;
        releases.items = items;
        releases.capacity = capacity;
    }
    releases.items[releases.count].release = *fenced;
    releases.items[releases.count++].time = gpcc_sim_clock.now;
    *fenced = (Release){0};
    return true;
}

void gpcc_order_observe(void)
{
    threads[gpcc_sim_clock.thread].observed = gpcc_sim_clock.now;
}

bool gpcc_is_ordered_by_warp(Access earlier)
{
    unsigned own = gpcc_sim_clock.thread;
    return earlier.thread / WARP_SIZE == own / WARP_SIZE &&
           earlier.time <= threads[own].lanes[earlier.thread % WARP_SIZE];
}

static bool covers(const Release *release, Access access)
{
    uint64_t end = access.thread == release->thread ? release->fence : release->barrier;
    return access.time >= release->block_start && access.time <= end;
}

bool gpcc_is_ordered_by_fences(Access earlier)
{
    uint64_t own = threads[gpcc_sim_clock.thread].acquired;
    uint64_t acquired = own > acquired_by_all && own >= gpcc_sim_clock.block_start ? own : acquired_by_all;
    for (size_t i = releases.count; i > 0 && releases.items[i - 1].time >= earlier.time; i--) {
        if (releases.items[i - 1].time <= acquired && covers(&releases.items[i - 1].release, earlier))
            return true;
    }
    return false;
}
