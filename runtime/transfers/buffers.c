#include "buffers.h"
#include "transfer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    /* Of each size, for each device: 72 MiB together. */
    MAX_BUFFERS = 32
};

typedef struct BufferPool {
    Device *device;
    size_t size;
    int count; /* taken ones too */
    /* Those not taken. The idle ones come first, and then those in flight, the oldest first. */
    Buffer *queue;
    struct BufferPool *next;
} BufferPool;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t pool_changed = PTHREAD_COND_INITIALIZER;
static BufferPool *pools;
static atomic_size_t pinned_bytes;

size_t gpcc_staging_bytes(void)
{
    return pinned_bytes;
}

static BufferPool *find_pool(Device *device, size_t size)
{
    for (BufferPool *pool = pools; pool; pool = pool->next)
        if (pool->device == device && pool->size == size)
            return pool;
    BufferPool *pool = malloc(sizeof *pool);
    if (pool) {
        *pool = (BufferPool){.device = device, .size = size, .next = pools};
        pools = pool;
    }
    return pool;
}

static DeviceStatus create_buffer(BufferPool *pool, Buffer **created)
{
    Device *device = pool->device;
    Buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return gpcc_device_out_of_host_memory();
    void *bytes = NULL;
    DeviceStatus status = device->operations->create_event(device, false, &buffer->event);
    if (status == DEVICE_OK) {
        status = device->operations->allocate_pinned(device, pool->size, &bytes);
        if (status != DEVICE_OK)
            device->operations->destroy_event(device, buffer->event);
    }
    if (status != DEVICE_OK) {
        free(buffer);
        return status;
    }
    buffer->bytes = bytes;
    buffer->pool = pool;
    pinned_bytes += pool->size;
    *created = buffer;
    return DEVICE_OK;
}

static bool should_grow(const BufferPool *pool, int wanted)
{
    if (pool->count == MAX_BUFFERS)
        return false;
    return !pool->queue || (pool->queue->is_in_flight && pool->count < wanted);
}

/* Under the lock, which it drops while it pins or waits. */
static DeviceStatus take_from_pool(BufferPool *pool, int wanted, Buffer **buffer)
{
    while (!pool->queue || should_grow(pool, wanted)) {
        if (!should_grow(pool, wanted)) {
            pthread_cond_wait(&pool_changed, &lock);
            continue;
        }
        pool->count++;
        pthread_mutex_unlock(&lock);
        DeviceStatus status = create_buffer(pool, buffer);
        pthread_mutex_lock(&lock);
        if (status != DEVICE_OK) {
            pool->count--;
            pthread_cond_broadcast(&pool_changed);
        }
        return status;
    }
    *buffer = pool->queue;
    pool->queue = pool->queue->next;
    return DEVICE_OK;
}

DeviceStatus gpcc_take_buffer(Device *device, size_t size, int wanted, Buffer **buffer)
{
    pthread_mutex_lock(&lock);
    BufferPool *pool = find_pool(device, size);
    DeviceStatus status = pool ? take_from_pool(pool, wanted, buffer) : gpcc_device_out_of_host_memory();
    pthread_mutex_unlock(&lock);
    if (status != DEVICE_OK || !(*buffer)->is_in_flight)
        return status;

    status = device->operations->wait_event(device, (*buffer)->event);
    if (status == DEVICE_OK)
        (*buffer)->is_in_flight = false;
    else
        gpcc_return_buffer(*buffer);
    return status;
}

void gpcc_return_buffer(Buffer *buffer)
{
    pthread_mutex_lock(&lock);
    Buffer **link = &buffer->pool->queue;
    while (buffer->is_in_flight && *link)
        link = &(*link)->next;
    buffer->next = *link;
    *link = buffer;
    pthread_cond_broadcast(&pool_changed);
    pthread_mutex_unlock(&lock);
}
