#include "support/ranges.h"

#include "support/message.h"

#include <stdlib.h>
#include <string.h>

void gpcc_ranges_free(Ranges *ranges)
{
    free(ranges->items);
    *ranges = (Ranges){0};
}

static int compare_begins(const void *left, const void *right)
{
    const Range *a = left, *b = right;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

void gpcc_ranges_sort(Ranges *list)
{
    for (size_t i = 1; i < list->count; i++) {
        if (list->items[i].begin < list->items[i - 1].begin) {
            qsort(list->items, list->count, sizeof *list->items, compare_begins);
            return;
        }
    }
}

/* 'range' begins no earlier than the last of the set. */
static void append_joined(Ranges *set, Range range)
{
    if (is_empty(range))
        return;
    if (set->count > 0 && range.begin <= set->items[set->count - 1].end)
        set->items[set->count - 1] = join(set->items[set->count - 1], range);
    else
        APPEND(set, range);
}

void gpcc_ranges_normalize(Ranges *list)
{
    gpcc_ranges_sort(list);
    size_t count = list->count;
    list->count = 0;
    for (size_t i = 0; i < count; i++)
        append_joined(list, list->items[i]);
}

size_t gpcc_ranges_find(const Ranges *set, uintptr_t address)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (set->items[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool gpcc_ranges_cover(const Ranges *set, Range range)
{
    size_t i = gpcc_ranges_find(set, range.begin);
    return is_empty(range) || (i < set->count && contains(set->items[i], range));
}

bool gpcc_ranges_meet(const Ranges *set, Range range)
{
    size_t i = gpcc_ranges_find(set, range.begin);
    return i < set->count && overlap(set->items[i], range);
}

bool gpcc_ranges_share(const Ranges *set, const Ranges *other)
{
    if (set->count > other->count)
        return gpcc_ranges_share(other, set);
    if (!gpcc_ranges_meet(set, ranges_hull(other)))
        return false;
    for (size_t i = 0; i < set->count; i++) {
        if (gpcc_ranges_meet(other, set->items[i]))
            return true;
    }
    return false;
}

size_t gpcc_ranges_bytes(const Ranges *ranges)
{
    size_t bytes = 0;
    for (size_t i = 0; i < ranges->count; i++)
        bytes += range_size(ranges->items[i]);
    return bytes;
}

void gpcc_ranges_inside(const Ranges *set, Range range, Ranges *list)
{
    for (size_t i = gpcc_ranges_find(set, range.begin); i < set->count && overlap(set->items[i], range); i++)
        APPEND(list, intersect(set->items[i], range));
}

void gpcc_ranges_outside(const Ranges *set, Range range, Ranges *list)
{
    for (size_t i = gpcc_ranges_find(set, range.begin); i < set->count && overlap(set->items[i], range);
         i++) {
        if (range.begin < set->items[i].begin)
            APPEND(list, (Range){range.begin, set->items[i].begin});
        range.begin = set->items[i].end;
    }
    if (!is_empty(range))
        APPEND(list, range);
}

/* Puts 'count' ranges in place of those from 'first' to before 'last'. */
static void replace(Ranges *set, size_t first, size_t last, const Range *ranges, size_t count)
{
    size_t total = set->count - (last - first) + count;
    set->items = gpcc_reserve(set->items, &set->capacity, total, sizeof *set->items);
    if (last != first + count)
        memmove(set->items + first + count, set->items + last, (set->count - last) * sizeof *set->items);
    for (size_t i = 0; i < count; i++)
        set->items[first + i] = ranges[i];
    set->count = total;
}

void gpcc_ranges_add(Ranges *set, Range range)
{
    if (is_empty(range))
        return;
    size_t first = gpcc_ranges_find(set, range.begin > 0 ? range.begin - 1 : 0);
    size_t last = first;
    while (last < set->count && set->items[last].begin <= range.end)
        range = join(range, set->items[last++]);
    replace(set, first, last, &range, 1);
}

void gpcc_ranges_add_all(Ranges *set, const Ranges *sorted)
{
    if (sorted->count <= 4 || set->count == 0 || sorted->items[0].begin >= ranges_hull(set).end) {
        for (size_t i = 0; i < sorted->count; i++)
            gpcc_ranges_add(set, sorted->items[i]);
        return;
    }
    Ranges merged = {0};
    size_t old = 0, added = 0;
    while (old < set->count || added < sorted->count) {
        bool takes_old = added == sorted->count ||
                         (old < set->count && set->items[old].begin < sorted->items[added].begin);
        append_joined(&merged, takes_old ? set->items[old++] : sorted->items[added++]);
    }
    gpcc_ranges_free(set);
    *set = merged;
}

void gpcc_ranges_remove(Ranges *set, Range range)
{
    size_t first = gpcc_ranges_find(set, range.begin);
    size_t last = first;
    while (last < set->count && overlap(set->items[last], range))
        last++;
    if (last == first)
        return;
    Range kept[2];
    size_t count = 0;
    if (set->items[first].begin < range.begin)
        kept[count++] = (Range){set->items[first].begin, range.begin};
    if (set->items[last - 1].end > range.end)
        kept[count++] = (Range){range.end, set->items[last - 1].end};
    replace(set, first, last, kept, count);
}

void gpcc_ranges_remove_all(Ranges *set, const Ranges *removed)
{
    if (removed->count <= 4) {
        for (size_t i = 0; i < removed->count; i++)
            gpcc_ranges_remove(set, removed->items[i]);
        return;
    }
    if (!gpcc_ranges_meet(set, ranges_hull(removed)))
        return;
    Ranges rest = {0};
    for (size_t i = 0; i < set->count; i++)
        gpcc_ranges_outside(removed, set->items[i], &rest);
    gpcc_ranges_free(set);
    *set = rest;
}

Ranges gpcc_ranges_common(const Ranges *set, const Ranges *other)
{
    if (set->count > other->count)
        return gpcc_ranges_common(other, set);
    Ranges common = {0};
    for (size_t i = 0; i < set->count; i++)
        gpcc_ranges_inside(other, set->items[i], &common);
    return common;
}

void gpcc_ranges_bridge(Ranges *set, size_t gap)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (kept > 0 && set->items[i].begin - set->items[kept - 1].end <= gap)
            set->items[kept - 1].end = set->items[i].end;
        else
            set->items[kept++] = set->items[i];
    }
    set->count = kept;
}
