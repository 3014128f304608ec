#include "memory/pool.h"

#include "session.h"
#include "support/message.h"
#include "support/settings.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    /* Sizes are rounded up by at most a thirty-second, so that similar arrays can share a block. */
    CLASS_BITS = 5,
    CLASSES = 64 << CLASS_BITS,
    /* Unused blocks beyond this are released before the device is asked for more. */
    MAX_IDLE_BYTES = 128 << 20,
    RETIRED_BLOCKS_SEARCHED = 32
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Blocks idle[CLASSES];
static size_t idle_bytes, allocated_bytes;
static atomic_size_t peak_bytes;

static int unit_bits(size_t size)
{
    int bits = 63 - __builtin_clzl(size | BLOCK_ALIGNMENT << CLASS_BITS);
    return bits - CLASS_BITS;
}

static size_t round_to_class(size_t size)
{
    size_t unit = (size_t)1 << unit_bits(size);
    return size == 0 ? unit : (size + unit - 1) / unit * unit;
}

static Blocks *class_of(size_t rounded_size)
{
    int bits = unit_bits(rounded_size);
    return &idle[((size_t)bits << CLASS_BITS) + (rounded_size >> bits)];
}

static bool take_retired(Blocks *retired, size_t size, Block *block)
{
    for (size_t k = 1; k <= retired->count && k <= RETIRED_BLOCKS_SEARCHED; k++) {
        Block *candidate = &retired->items[retired->count - k];
        if (candidate->size == size) {
            *block = *candidate;
            *candidate = retired->items[--retired->count];
            return true;
        }
    }
    return false;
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

static size_t retired_bytes(const Session *session)
{
    size_t bytes = 0;
    for (size_t i = 0; i < session->retired.count; i++)
        bytes += session->retired.items[i].size;
    return bytes;
}

static void recycle_retired(Session *session)
{
    gpcc_settle(session);
    gpcc_pool_retired_blocks(session);
}

bool gpcc_take_block(Session *session, size_t size, Block *block)
{
    if (size > session->device->properties.memory)
        return false;
    size = round_to_class(size);
    if (take_retired(&session->retired, size, block))
        return true;
    if (session->retired.count > RETIRED_BLOCKS_SEARCHED || retired_bytes(session) > MAX_IDLE_BYTES)
        recycle_retired(session);
    pthread_mutex_lock(&lock);
    DeviceStatus status = take_shared(session->device, size, block);
    pthread_mutex_unlock(&lock);
    if (status != DEVICE_OUT_OF_MEMORY) {
        gpcc_check(session, status);
        return true;
    }
    if (session->retired.count == 0)
        return false;
    recycle_retired(session);
    return gpcc_take_block(session, size, block);
}

void gpcc_retire_block(Session *session, Block *block)
{
    if (block->memory)
        APPEND(&session->retired, *block);
    *block = (Block){0};
}

void gpcc_pool_retired_blocks(Session *session)
{
    if (session->retired.count == 0)
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < session->retired.count; i++) {
        Block block = session->retired.items[i];
        Blocks *blocks = class_of(block.size);
        APPEND(blocks, block);
        idle_bytes += block.size;
    }
    pthread_mutex_unlock(&lock);
    session->retired.count = 0;
}

size_t gpcc_obtainable_bytes(Session *session)
{
    size_t available = 0;
    ON_DEVICE(session, available_memory, &available);
    pthread_mutex_lock(&lock);
    if (available > gpcc_settings.memory_limit - allocated_bytes)
        available = gpcc_settings.memory_limit - allocated_bytes;
    available += idle_bytes;
    pthread_mutex_unlock(&lock);
    return available + retired_bytes(session);
}

size_t gpcc_peak_device_bytes(void)
{
    return peak_bytes;
}
