#include "coherence/pool.h"

#include "reports/profile.h"
#include "support/message.h"
#include "support/settings.h"

#include <pthread.h>

enum {
    /* Sizes are rounded up by at most a thirty-second, so that similar arrays can share a block. */
    CLASS_BITS = 5,
    CLASSES = 64 << CLASS_BITS
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Blocks idle[CLASSES];
static size_t idle_bytes, allocated_bytes, peak_bytes;

static int unit_bits(size_t size)
{
    int bits = 63 - __builtin_clzl(size | BLOCK_ALIGNMENT << CLASS_BITS);
    return bits - CLASS_BITS;
}

size_t gpcc_block_size(size_t bytes)
{
    size_t unit = (size_t)1 << unit_bits(bytes);
    return bytes == 0 ? unit : (bytes + unit - 1) / unit * unit;
}

static Blocks *class_of(size_t rounded_size)
{
    int bits = unit_bits(rounded_size);
    return &idle[((size_t)bits << CLASS_BITS) + (rounded_size >> bits)];
}

/* Under the lock, as are the next two. */
static DeviceStatus release_idle(Device *device)
{
    for (Blocks *blocks = idle; idle_bytes > 0; blocks++) {
        while (blocks->count > 0) {
            Block block = blocks->items[--blocks->count];
            idle_bytes -= block.size;
            allocated_bytes -= block.size;
            DEVICE_TRY(device->operations->release(device, block.memory));
        }
    }
    return DEVICE_OK;
}

static DeviceStatus allocate(Device *device, size_t size, Block *block)
{
    if (size > gpcc_settings.memory_limit - allocated_bytes)
        return DEVICE_OUT_OF_MEMORY;
    void *memory = NULL;
    DEVICE_TRY(device->operations->allocate(device, size, &memory));
    *block = (Block){memory, size};
    allocated_bytes += size;
    if (allocated_bytes > peak_bytes)
        peak_bytes = allocated_bytes;
    gpcc_record_device_bytes(allocated_bytes);
    return DEVICE_OK;
}

static DeviceStatus take_shared(Device *device, size_t size, Block *block)
{
    Blocks *blocks = class_of(size);
    if (blocks->count > 0) {
        *block = blocks->items[--blocks->count];
        idle_bytes -= size;
        return DEVICE_OK;
    }
    /* A small request must not cost a repeated loop the large blocks that it is about to ask for. */
    if (idle_bytes > MAX_IDLE_BYTES && allocated_bytes + size > peak_bytes && size > MAX_IDLE_BYTES / 16)
        DEVICE_TRY(release_idle(device));
    DeviceStatus status = allocate(device, size, block);
    if (status != DEVICE_OUT_OF_MEMORY || idle_bytes == 0)
        return status;
    DEVICE_TRY(release_idle(device));
    return allocate(device, size, block);
}

DeviceStatus gpcc_take_from_pool(Device *device, size_t size, Block *block)
{
    pthread_mutex_lock(&lock);
    DeviceStatus status = take_shared(device, size, block);
    pthread_mutex_unlock(&lock);
    return status;
}

void gpcc_return_to_pool(Blocks *blocks)
{
    if (blocks->count == 0)
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < blocks->count; i++) {
        Blocks *list = class_of(blocks->items[i].size);
        APPEND(list, blocks->items[i]);
        idle_bytes += blocks->items[i].size;
    }
    pthread_mutex_unlock(&lock);
    blocks->count = 0;
}

DeviceStatus gpcc_measure_pool(Device *device, size_t *bytes)
{
    DEVICE_TRY(device->operations->available_memory(device, bytes));
    pthread_mutex_lock(&lock);
    if (*bytes > gpcc_settings.memory_limit - allocated_bytes)
        *bytes = gpcc_settings.memory_limit - allocated_bytes;
    *bytes += idle_bytes;
    pthread_mutex_unlock(&lock);
    return DEVICE_OK;
}
