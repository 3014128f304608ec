/* A growing array of pointers, in the arena. A zeroed List is empty. */
#ifndef GPCC_SUPPORT_LIST_H
#define GPCC_SUPPORT_LIST_H

#include <stdbool.h>

typedef struct {
    void **items;
    int count, capacity;
} List;

void list_append(List *list, const void *item);
/* Appends unless the item is there already. Returns whether the list grew. */
bool list_add_unique(List *list, const void *item);
void list_extend(List *list, const List *more);
/* The item's position, or -1. */
int list_find(const List *list, const void *item);
bool list_contains(const List *list, const void *item);
/* How many items all searches have looked at. */
long list_comparisons(void);
/* The item must exist. */
void *list_at(const List *list, int position);
/* NULL for an empty list. */
void *list_last(const List *list);
List list_copy(const List *list);

/* Visits the items in order, those appended meanwhile too. Ends early at a NULL item. */
#define FOR_EACH(type, name, list)                                                                           \
    for (type *name = 0, **name##_once = &name; name##_once; name##_once = 0)                                \
        for (int name##_index = 0; name##_index < (list).count && (name = (list).items[name##_index]);       \
             name##_index++)

#endif
