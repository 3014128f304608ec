/* Stacks of their own, on which simulated threads can stop halfway. One runs at a time. */
#ifndef GPCC_DEVICES_SIM_FIBER_H
#define GPCC_DEVICES_SIM_FIBER_H

#include <stdbool.h>
#include <stddef.h>

/* For a function that may be left by a jump and never return, which the sanitizers cannot follow. */
#define FIBER_MAY_ABANDON __attribute__((noinline, no_sanitize("address", "thread")))

typedef struct Fiber {
    char *stack_begin, *stack_end;
    void *start[5], *paused[5]; /* for __builtin_setjmp */
    struct Fiber *next_idle;
} Fiber;

/* While none is taken: makes sure of this many idle fibers. False if there is no memory for them. */
bool gpcc_fiber_reserve(size_t count, size_t stack_size);
/* One of those. */
Fiber *gpcc_fiber_take(void);
/* Whatever it was running is abandoned. */
void gpcc_fiber_give_back(Fiber *fiber);

/* Both return when the fiber pauses or 'body' ends. */
void gpcc_fiber_start(Fiber *fiber, void (*body)(void));
void gpcc_fiber_resume(Fiber *fiber);

/* For the running fiber. */
void gpcc_fiber_pause(void);

#endif
