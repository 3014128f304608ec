#include "support/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_SIZE = 1 << 20
};

typedef struct Chunk {
    struct Chunk *previous; /* keeps every chunk reachable, for leak checkers */
    size_t used, capacity;
    alignas(max_align_t) char bytes[];
} Chunk;

static Chunk *current;

static void add_chunk(size_t capacity)
{
    Chunk *chunk = calloc(1, sizeof *chunk + capacity);
    if (!chunk) {
        fputs("gpcc: fatal error: out of memory\n", stderr);
        exit(1);
    }
    chunk->previous = current;
    chunk->capacity = capacity;
    current = chunk;
}

void *arena_allocate(size_t size)
{
    const size_t alignment = alignof(max_align_t);
    size = (size + alignment - 1) / alignment * alignment;
    if (!current || current->capacity - current->used < size)
        add_chunk(size > CHUNK_SIZE ? size : CHUNK_SIZE);
    void *memory = current->bytes + current->used;
    current->used += size;
    return memory;
}

void *arena_copy(const void *source, size_t size)
{
    void *copy = arena_allocate(size);
    if (size > 0)
        memcpy(copy, source, size);
    return copy;
}
