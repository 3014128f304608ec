#include "pages.h"

#include "device.h"
#include "support/ranges.h"
#include "thread_pool.h"

#include <stdatomic.h>

enum {
    MOST_THREADS = 16 /* as for the copies that follow */
};

typedef struct {
    Range range;
    atomic_uintptr_t next; /* huge page, so that no two threads fault on the same one */
} Untouched;

static void touch(void *argument, int member)
{
    (void)member;
    Untouched *pages = argument;
    for (uintptr_t begin; (begin = atomic_fetch_add(&pages->next, HUGE_PAGE)) < pages->range.end;) {
        const Range part = intersect(pages->range, (Range){begin, begin + HUGE_PAGE});
        for (uintptr_t at = part.begin; at < part.end; at += PAGE_BYTES)
            atomic_fetch_or_explicit((volatile atomic_char *)at, 0, memory_order_relaxed);
    }
}

void gpcc_touch_pages(void *memory, size_t size)
{
    Untouched pages = {.range = range_at(memory, size), .next = (uintptr_t)memory / HUGE_PAGE * HUGE_PAGE};
    const size_t cores = gpcc_core_count() < MOST_THREADS ? (size_t)gpcc_core_count() : MOST_THREADS;
    gpcc_work_together(touch, &pages, (int)(size / HUGE_PAGE < cores ? size / HUGE_PAGE : cores));
}
