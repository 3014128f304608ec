/* makecontext gets each fiber onto its stack. After that, switches use the compiler's own setjmp, since
   swapcontext makes a system call each time. */
#include "fiber.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    GUARD_SIZE = 64 << 10
};

static Fiber *idle, *running;
static size_t idle_count, idle_stack_size;
static void (*running_body)(void);
static void *caller[5];

/* __builtin_longjmp may not be in the function that has the __builtin_setjmp. */
FIBER_MAY_ABANDON static void jump(void **to)
{
    __builtin_longjmp(to, 1);
}

FIBER_MAY_ABANDON static void switch_context(void **from, void **to)
{
    if (!__builtin_setjmp(from))
        jump(to);
}

FIBER_MAY_ABANDON static void run_bodies(void)
{
    if (__builtin_setjmp(running->start))
        running_body();
    jump(caller);
}

FIBER_MAY_ABANDON static void enter_stack(Fiber *fiber, size_t size)
{
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = fiber->stack_begin;
    context.uc_stack.ss_size = size;
    makecontext(&context, run_bodies, 0);
    running = fiber;
    if (!__builtin_setjmp(caller))
        setcontext(&context);
}

static Fiber *create_fiber(size_t stack_size)
{
    static size_t created;
    Fiber *fiber = calloc(1, sizeof *fiber);
    if (!fiber)
        return NULL;
    char *mapping = mmap(NULL, GUARD_SIZE + stack_size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) {
        free(fiber);
        return NULL;
    }
    mprotect(mapping, GUARD_SIZE, PROT_NONE);
    fiber->stack_begin = mapping + GUARD_SIZE;
    fiber->stack_end = fiber->stack_begin + stack_size;
    /* Staggered, or the tops of all stacks would compete for the same few cache lines. */
    enter_stack(fiber, stack_size - created++ % 64 * 320);
    return fiber;
}

static void destroy_idle_fibers(void)
{
    while (idle) {
        Fiber *fiber = gpcc_fiber_take();
        munmap(fiber->stack_begin - GUARD_SIZE, GUARD_SIZE + idle_stack_size);
        free(fiber);
    }
}

bool gpcc_fiber_reserve(size_t count, size_t stack_size)
{
    if (stack_size != idle_stack_size)
        destroy_idle_fibers();
    idle_stack_size = stack_size;
    while (idle_count < count) {
        Fiber *fiber = create_fiber(stack_size);
        if (!fiber) {
            destroy_idle_fibers();
            return false;
        }
        gpcc_fiber_give_back(fiber);
    }
    return true;
}

Fiber *gpcc_fiber_take(void)
{
    Fiber *fiber = idle;
    idle = fiber->next_idle;
    idle_count--;
    return fiber;
}

void gpcc_fiber_give_back(Fiber *fiber)
{
    fiber->next_idle = idle;
    idle = fiber;
    idle_count++;
}

void gpcc_fiber_start(Fiber *fiber, void (*body)(void))
{
    running = fiber;
    running_body = body;
    switch_context(caller, fiber->start);
}

void gpcc_fiber_resume(Fiber *fiber)
{
    running = fiber;
    switch_context(caller, fiber->paused);
}

FIBER_MAY_ABANDON void gpcc_fiber_pause(void)
{
    switch_context(running->paused, caller);
}
