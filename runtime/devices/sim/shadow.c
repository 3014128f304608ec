/* A page's cells are as wide as the narrowest access to it so far. They are never cleared, since the
   accesses of an earlier launch race with nothing. */
#include "shadow.h"

#include <stdlib.h>

enum {
    PAGE_BYTES = 4096,
    WIDEST_CELL = 8,
    BUCKET_COUNT = 1 << 14
};

typedef struct Page {
    uintptr_t number;
    int width_log;
    Cell *cells;
    struct Page *next;
} Page;

static Page *buckets[BUCKET_COUNT];

static Page *find_page(uintptr_t number)
{
    Page **link = &buckets[number % BUCKET_COUNT];
    while (*link && (*link)->number != number)
        link = &(*link)->next;
    if (*link)
        return *link;
    *link = calloc(1, sizeof **link);
    if (*link)
        (*link)->number = number;
    return *link;
}

static bool divide_page(Page *page, int width_log)
{
    size_t count = (size_t)PAGE_BYTES >> width_log;
    Cell *cells = calloc(count, sizeof *cells);
    if (!cells)
        return false;
    for (size_t i = 0; page->cells && i < count; i++)
        cells[i] = page->cells[i >> (page->width_log - width_log)];
    free(page->cells);
    page->cells = cells;
    page->width_log = width_log;
    return true;
}

Cells gpcc_shadow_cells(uintptr_t address, size_t size)
{
    size_t offset = address % PAGE_BYTES;
    if (size > PAGE_BYTES - offset)
        size = PAGE_BYTES - offset;
    int width_log = __builtin_ctzl(offset | size | WIDEST_CELL);
    Page *page = find_page(address / PAGE_BYTES);
    if (!page || ((!page->cells || width_log < page->width_log) && !divide_page(page, width_log)))
        return (Cells){0};
    return (Cells){page->cells + (offset >> page->width_log), size >> page->width_log,
                   (size_t)1 << page->width_log};
}
