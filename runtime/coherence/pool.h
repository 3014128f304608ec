/* Device memory. Allocating is slow and releasing waits for the whole device, so blocks are used again.
   A block that nobody uses waits in the list for its class of sizes. All threads share the pool. */
#ifndef GPCC_COHERENCE_POOL_H
#define GPCC_COHERENCE_POOL_H

#include "devices/device.h"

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

enum {
    /* Unused blocks beyond this are released before the device is asked for more. */
    MAX_IDLE_BYTES = 128 << 20
};

/* The size of the block that would hold this many bytes. */
size_t gpcc_block_size(size_t bytes);
/* 'size' comes from gpcc_block_size. Gives DEVICE_OUT_OF_MEMORY if neither the device nor GP_MEMORY_LIMIT
   leaves room, even after releasing all idle blocks. */
DeviceStatus gpcc_take_from_pool(Device *device, size_t size, Block *block);
/* No stream uses them any more. Empties the list. */
void gpcc_return_to_pool(Blocks *blocks);
/* The most that the pool could give now. */
DeviceStatus gpcc_measure_pool(Device *device, size_t *bytes);

#endif
