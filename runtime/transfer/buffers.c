#include "buffers.h"
#include "transfer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    MAX_BUFFERS = 32 /* of each size, for each device */
};

struct BufferPool {
    Device *device;
    size_t size;
    Buffer buffers[MAX_BUFFERS];
    int count;
    /* Those not taken. The idle ones come first, and then those in flight, the oldest first. */
    Buffer *queue;
    BufferPool *next;
};

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static pthread_cond_t buffer_returned = PTHREAD_COND_INITIALIZER;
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

/* Pins all the new buffers in one call, which costs little more than pinning one. */
static DeviceStatus grow_pool(BufferPool *pool, int count)
{
    Device *device = pool->device;
    for (int i = pool->count; i < count; i++)
        if (!pool->buffers[i].event)
            DEVICE_TRY(device->operations->create_event(device, false, &pool->buffers[i].event));
    size_t size = (size_t)(count - pool->count) * pool->size;
    void *memory = NULL;
    DEVICE_TRY(device->operations->allocate_pinned(device, size, &memory));
    pinned_bytes += size;
    for (char *bytes = memory; pool->count < count; bytes += pool->size) {
        Buffer *buffer = &pool->buffers[pool->count++];
        buffer->bytes = bytes;
        buffer->next = pool->queue;
        pool->queue = buffer;
    }
    pthread_cond_broadcast(&buffer_returned);
    return DEVICE_OK;
}

DeviceStatus gpcc_prepare_buffers(Device *device, size_t size, int wanted, BufferPool **prepared)
{
    pthread_mutex_lock(&lock);
    BufferPool *pool = *prepared = find_pool(device, size);
    DeviceStatus status = pool ? DEVICE_OK : gpcc_device_out_of_host_memory();
    if (pool) {
        /* Other threads hold them all, perhaps for as long as their kernels run. */
        if (!pool->queue)
            wanted += pool->count;
        if (wanted > MAX_BUFFERS)
            wanted = MAX_BUFFERS;
        if (pool->count < wanted)
            status = grow_pool(pool, wanted);
        if (status == DEVICE_OUT_OF_MEMORY && pool->count > 0)
            status = DEVICE_OK; /* fewer buffers are only slower */
    }
    pthread_mutex_unlock(&lock);
    return status;
}

DeviceStatus gpcc_take_buffer(BufferPool *pool, Buffer **taken)
{
    pthread_mutex_lock(&lock);
    while (!pool->queue)
        pthread_cond_wait(&buffer_returned, &lock);
    Buffer *buffer = *taken = pool->queue;
    pool->queue = buffer->next;
    pthread_mutex_unlock(&lock);
    if (!buffer->is_in_flight)
        return DEVICE_OK;

    DeviceStatus status = pool->device->operations->wait_event(pool->device, buffer->event);
    if (status == DEVICE_OK)
        buffer->is_in_flight = false;
    else
        gpcc_return_buffer(pool, buffer);
    return status;
}

void gpcc_return_buffer(BufferPool *pool, Buffer *buffer)
{
    pthread_mutex_lock(&lock);
    Buffer **link = &pool->queue;
    while (buffer->is_in_flight && *link)
        link = &(*link)->next;
    buffer->next = *link;
    *link = buffer;
    pthread_cond_broadcast(&buffer_returned);
    pthread_mutex_unlock(&lock);
}
