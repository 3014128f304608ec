#include "arena.h"

#include <stdlib.h>
#include <string.h>

#include "support/diagnostic.h"

static void **blocks;
static size_t block_count;

void *arena_allocate(size_t size)
{
    void **grown = realloc(blocks, (block_count + 1) * sizeof *blocks);
    if (!grown)
        abort();
    blocks = grown;
    blocks[block_count] = calloc(1, size);
    return blocks[block_count++];
}

void *arena_copy(const void *source, size_t size)
{
    return size ? memcpy(arena_allocate(size), source, size) : NULL;
}

void internal_error(Location location, const char *pattern, ...)
{
    (void)location;
    (void)pattern;
    abort();
}

void empty_arena(void)
{
    while (block_count > 0)
        free(blocks[--block_count]);
}
