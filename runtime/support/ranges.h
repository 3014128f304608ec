/* Ranges of host addresses, and sets of them. */
#ifndef GPCC_SUPPORT_RANGES_H
#define GPCC_SUPPORT_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* No system has smaller pages, so a shorter gap between two mapped bytes is mapped too. */
    PAGE_BYTES = 4096
};

/* No program's memory lies at or above this. */
#define ADDRESS_LIMIT ((uintptr_t)1 << 56)

typedef struct {
    uintptr_t begin, end; /* empty unless begin < end */
} Range;

#define ALL_MEMORY ((Range){0, ADDRESS_LIMIT})

static inline bool is_empty(Range range)
{
    return range.begin >= range.end;
}

static inline size_t range_size(Range range)
{
    return is_empty(range) ? 0 : range.end - range.begin;
}

static inline Range range_at(const void *address, size_t size)
{
    return (Range){(uintptr_t)address, (uintptr_t)address + size};
}

static inline Range intersect(Range a, Range b)
{
    return (Range){a.begin > b.begin ? a.begin : b.begin, a.end < b.end ? a.end : b.end};
}

/* The smallest range that holds both. */
static inline Range join(Range a, Range b)
{
    if (is_empty(a) || is_empty(b))
        return is_empty(a) ? b : a;
    return (Range){a.begin < b.begin ? a.begin : b.begin, a.end > b.end ? a.end : b.end};
}

static inline bool overlap(Range a, Range b)
{
    return !is_empty(intersect(a, b));
}

static inline bool contains(Range outer, Range inner)
{
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

static inline bool holds(Range range, uintptr_t address)
{
    return range.begin <= address && address < range.end;
}

/* Starts zeroed. As a set, its ranges are sorted and neither overlap nor touch. A plain list, made with
   APPEND, becomes a set by gpcc_ranges_normalize. */
typedef struct {
    Range *items;
    size_t count, capacity;
} Ranges;

/* An empty list. */
Ranges gpcc_ranges_for(size_t expected_count);
void gpcc_ranges_free(Ranges *ranges);
/* For a thread that ends. */
void gpcc_ranges_free_spares(void);
void gpcc_ranges_sort(Ranges *list);
void gpcc_ranges_normalize(Ranges *list);

/* The index of the first range that ends after 'address', or the count. */
size_t gpcc_ranges_find(const Ranges *set, uintptr_t address);
bool gpcc_ranges_cover(const Ranges *set, Range range);
bool gpcc_ranges_meet(const Ranges *set, Range range);
bool gpcc_ranges_share(const Ranges *set, const Ranges *other);
size_t gpcc_ranges_bytes(const Ranges *ranges);
/* Appends to 'list' the parts of 'range' that are in the set. */
void gpcc_ranges_inside(const Ranges *set, Range range, Ranges *list);

void gpcc_ranges_add(Ranges *set, Range range);
/* Linear in both sizes. 'sorted' is a list in order of 'begin'. */
void gpcc_ranges_add_all(Ranges *set, const Ranges *sorted);
void gpcc_ranges_remove(Ranges *set, Range range);
/* These three take another set, and are linear in both sizes. */
void gpcc_ranges_remove_all(Ranges *set, const Ranges *removed);
Ranges gpcc_ranges_difference(const Ranges *set, const Ranges *other);
Ranges gpcc_ranges_common(const Ranges *set, const Ranges *other);
/* Joins neighbours that are at most 'gap' bytes apart. */
void gpcc_ranges_bridge(Ranges *set, size_t gap);

/* A set that borrows its one range, and must not be changed. */
static inline Ranges only_range(Range *range)
{
    return (Ranges){.items = range, .count = !is_empty(*range)};
}

static inline Range ranges_hull(const Ranges *set)
{
    return set->count ? (Range){set->items[0].begin, set->items[set->count - 1].end} : (Range){0};
}

#endif
