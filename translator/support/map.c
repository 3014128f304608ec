#include "support/map.h"

#include <stdint.h>

#include "support/arena.h"

typedef struct MapEntry {
    const void *key, *value;
} MapEntry;

static MapEntry *find_entry(const Map *map, const void *key)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    size_t at = (size_t)(((uintptr_t)key * golden_ratio) >> 32) & (map->capacity - 1);
    while (map->entries[at].key && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

static void grow(Map *map)
{
    const Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = NEW_ARRAY(MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find_entry(map, old.entries[i].key) = old.entries[i];
}

void *map_get(const Map *map, const void *key)
{
    return map->capacity ? (void *)find_entry(map, key)->value : NULL;
}

void map_put(Map *map, const void *key, const void *value)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    MapEntry *entry = find_entry(map, key);
    if (!entry->key)
        map->count++;
    *entry = (MapEntry){key, value};
}
