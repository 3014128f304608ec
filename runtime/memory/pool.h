/* Device memory. Allocating is slow and releasing waits for the whole device, so blocks are used again. */
#ifndef GPCC_MEMORY_POOL_H
#define GPCC_MEMORY_POOL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Session Session;

enum {
    BLOCK_ALIGNMENT = 256
};

typedef struct {
    char *memory; /* null for no block */
    size_t size;
} Block;

typedef struct {
    Block *items;
    size_t count, capacity;
} Blocks;

/* Fails if neither the device nor GP_MEMORY_LIMIT leaves room, even after releasing all unused blocks. */
bool gpcc_take_block(Session *session, size_t size, Block *block);
/* The session may use it again at once, in the order of its stream. Empties 'block'. */
void gpcc_retire_block(Session *session, Block *block);
/* Hands the retired blocks to all threads. The stream must be idle. */
void gpcc_pool_retired_blocks(Session *session);

/* The most that this session could take now. */
size_t gpcc_obtainable_bytes(Session *session);
size_t gpcc_peak_device_bytes(void);

#endif
