/* Which of a simulated launch's accesses happen before which, by CUDA's rules. Called under the lock. */
#ifndef GPCC_DEVICES_SIM_ORDER_H
#define GPCC_DEVICES_SIM_ORDER_H

#include <stdbool.h>
#include <stdint.h>

/* One clock runs through all launches. Time 0 is before them all. */
typedef struct {
    uint64_t time : 51;
    uint64_t thread : 10; /* its number in the block that ran then */
    uint64_t kind : 3;    /* enum gpcc_sim_access */
} Access;

/* From the scheduler */

void gpcc_order_begin_launch(void);
void gpcc_order_begin_block(void);
void gpcc_order_switch_to(unsigned thread);
/* All threads of the block, or these lanes of a warp, have arrived and may go on. */
void gpcc_order_pass_barrier(void);
void gpcc_order_pass_warp_barrier(unsigned warp, unsigned lanes);

/* From the running thread */

void gpcc_order_fence(void);
/* An atomic operation or volatile store, and an atomic operation or volatile load. False if out of memory. */
bool gpcc_order_signal(void);
void gpcc_order_observe(void);

/* Questions */

typedef struct {
    uint64_t now, launch_start, block_start;
    uint64_t barrier; /* the block's latest, or its start */
    unsigned thread;
} Clock;

extern Clock gpcc_sim_clock;

bool gpcc_is_ordered_by_warp(Access earlier);
bool gpcc_is_ordered_by_fences(Access earlier);

/* Whether barriers or program order put it before now. Each block has shared memory of its own. */
static inline bool gpcc_is_ordered(Access earlier, bool is_shared)
{
    const Clock *clock = &gpcc_sim_clock;
    if (earlier.time < clock->block_start)
        return is_shared || earlier.time < clock->launch_start;
    return earlier.time <= clock->barrier || earlier.thread == clock->thread ||
           gpcc_is_ordered_by_warp(earlier);
}

#endif
