/* Dependences and device copies both go by address, so neither holds for two views of one file. Only the
   kernel's list of mappings shows them. It is read when a loop first touches memory outside the heap and the
   stack, and again after the program has changed it. */
#include "coherence/views.h"

#include "objects/mappings.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

static atomic_ulong generation;

static __thread struct {
    Ranges single; /* mappings that loops have touched, and that have no second view */
    unsigned long generation;
    uintptr_t program; /* where the program's image begins; its variables and the heap follow */
} known;

typedef struct {
    Range own; /* the program's variables and the heap */
    Mappings mappings;
    bool has_read, has_failed;
} Search;

void gpcc_forget_views(void)
{
    generation++;
}

void gpcc_free_views(void)
{
    gpcc_ranges_free(&known.single);
}

static Range part_of_file(const Mapping *mapping)
{
    return (Range){mapping->offset, mapping->offset + range_size(mapping->range)};
}

static bool writes_through(const Mapping *mapping)
{
    return mapping->is_shared && mapping->is_writable;
}

static bool has_second_view(const Mappings *mappings, const Mapping *view)
{
    if (view->is_drivers || !(view->is_shared || view->inode))
        return false;
    for (size_t i = 0; i < mappings->count; i++) {
        const Mapping *other = &mappings->items[i];
        if (other != view && other->device == view->device && other->inode == view->inode &&
            (writes_through(view) || writes_through(other)) &&
            overlap(part_of_file(view), part_of_file(other)))
            return true;
    }
    return false;
}

static bool has_one_view(Search *search, Range range)
{
    if (is_empty(range) || contains(search->own, range) || gpcc_ranges_cover(&known.single, range) ||
        contains(gpcc_live_stack(), range))
        return true;
    if (!search->has_read)
        search->has_failed = !gpcc_read_mappings(&search->mappings);
    search->has_read = true;
    if (search->has_failed)
        return false;
    Range whole = range;
    for (size_t i = 0; i < search->mappings.count; i++) {
        const Mapping *mapping = &search->mappings.items[i];
        if (!overlap(mapping->range, range))
            continue;
        if (has_second_view(&search->mappings, mapping))
            return false;
        whole = join(whole, mapping->range);
    }
    gpcc_ranges_add(&known.single, whole);
    return true;
}

/* The number of an array that may have a second view, or -1. */
static long find_suspect(Search *search, const Footprint *footprint)
{
    for (size_t i = 0; i < footprint->uses.count; i++) {
        const Use *use = &footprint->uses.items[i];
        /* A rough extent takes in the neighbouring mappings, which are not the array's. */
        const bool is_rough = (use->flags & GPCC_UNBOUNDED) && use->kind != EXTENT_OBJECT;
        if (footprint->arrays[use->array].object_size == 0 &&
            !has_one_view(search,
                          is_rough ? (Range){use->anchor, use->anchor + 1} : gpcc_box_hull(&use->box)))
            return use->array;
    }
    const Reach *reach = footprint->reach;
    for (size_t array = 0; reach && !reach->is_tested && array < footprint->hulls.count; array++) {
        const Ranges *touched = &reach->arrays[array].touched;
        for (size_t i = 0; i < touched->count; i++) {
            if (!has_one_view(search, touched->items[i]))
                return (long)array;
        }
    }
    return -1;
}

const char *gpcc_check_views(const Footprint *footprint, char *text, size_t size)
{
    const unsigned long now = generation;
    if (known.generation != now)
        known.single.count = 0;
    known.generation = now;
    if (!known.program)
        known.program = getauxval(AT_PHDR);

    Search search = {.own = {known.program, (uintptr_t)sbrk(0)}};
    const long suspect = find_suspect(&search, footprint);
    free(search.mappings.items);
    if (suspect < 0)
        return NULL;
    const char *name = footprint->arrays[suspect].name;
    if (search.has_failed)
        snprintf(text, size, "/proc/self/maps cannot be opened to look up '%s'", name);
    else
        snprintf(text, size, "'%s' lies in memory that is mapped twice", name);
    return text;
}
