/* Takes the page faults of fresh memory ahead of its use, on all cores. */
#ifndef GPCC_DEVICES_PAGES_H
#define GPCC_DEVICES_PAGES_H

#include <stddef.h>

enum {
    HUGE_PAGE = 2 << 20
};

/* The memory must be writable. It keeps its contents. */
void gpcc_touch_pages(void *memory, size_t size);

#endif
