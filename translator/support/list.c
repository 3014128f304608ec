#include "support/list.h"

#include <assert.h>
#include <string.h>

#include "support/arena.h"

static long comparisons;

void list_append(List *list, const void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 4;
        void **items = NEW_ARRAY(void *, list->capacity);
        if (list->count > 0)
            memcpy(items, list->items, sizeof *items * (size_t)list->count);
        list->items = items;
    }
    list->items[list->count++] = (void *)item;
}

bool list_add_unique(List *list, const void *item)
{
    if (list_contains(list, item))
        return false;
    list_append(list, item);
    return true;
}

void list_extend(List *list, const List *more)
{
    for (int i = 0; i < more->count; i++)
        list_append(list, more->items[i]);
}

int list_find(const List *list, const void *item)
{
    int position = 0;
    while (position < list->count && list->items[position] != item)
        position++;
    comparisons += position;
    return position < list->count ? position : -1;
}

long list_comparisons(void)
{
    return comparisons;
}

bool list_contains(const List *list, const void *item)
{
    return list_find(list, item) >= 0;
}

void *list_at(const List *list, int position)
{
    assert(position >= 0 && position < list->count);
    return list->items[position];
}

void *list_last(const List *list)
{
    return list->count > 0 ? list->items[list->count - 1] : NULL;
}

List list_copy(const List *list)
{
    void **items = arena_copy(list->items, sizeof *items * (size_t)list->count);
    return (List){items, list->count, list->count};
}
