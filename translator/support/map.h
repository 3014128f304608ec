/* A hash table from pointers to pointers, in the arena. A zeroed Map is empty.
   It cannot be walked, so that no output ever depends on the order of addresses. */
#ifndef GPCC_SUPPORT_MAP_H
#define GPCC_SUPPORT_MAP_H

#include <stddef.h>

typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

/* NULL where the key is absent. */
void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, const void *value);

#endif
