#include "staging.h"
#include "buffers.h"
#include "devices/thread_pool.h"
#include "host_copies.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    /* Waking a thread costs about as much as copying this. */
    BYTES_PER_THREAD = 512 << 10,
    /* Below this, small buffers keep more threads busy and take less time to pin. */
    LARGE_TRANSFER = 32 << 20,
    /* Each batch costs the link a pause as long as it takes to carry this. */
    MIN_BATCH = 128 << 10,
    /* A shorter row does not repay the fence after a copy past the cache. */
    MIN_UNCACHED_COPY = 32 << 10,
    /* 12 fill the link where the host's memory is fast. Slower hosts, and page faults, need more. */
    MOST_THREADS = 16,
    /* Buffers that an upload leaves in flight while its threads fill others. */
    SPARE_BUFFERS = 4
};

typedef struct {
    const Staging *staging;
    int threads;
    BufferPool *buffers;
    pthread_mutex_t lock; /* for the rest */
    Batch next;           /* only where it starts */
    DeviceStatus status;
    char message[512]; /* the failure may be on another thread */
} Progress;

void gpcc_stage_on_host(const Staging *staging, char *host, char *buffer, size_t size)
{
    TransferKind kind = staging->kind;
    /* From a core's own cache, a batch uploads only half as fast. */
    bool is_large = staging->bytes >= 2 * (size_t)BYTES_PER_THREAD;
    if (staging->is_careful)
        gpcc_copy_carefully(buffer, host, size);
    else if (kind == TRANSFER_UP && is_large && size >= MIN_UNCACHED_COPY)
        gpcc_copy_past_cache(buffer, host, size);
    else if (kind == TRANSFER_UP)
        memcpy(buffer, host, size);
    else if (kind == TRANSFER_DOWN)
        memcpy(host, buffer, size);
    else
        gpcc_apply_flips(host, buffer, size);
}

DeviceStatus gpcc_stage_on_device(const Staging *staging, char *device, char *buffer, size_t size)
{
    DeviceStream *stream = staging->stream;
    if (staging->kind == TRANSFER_UP)
        return stream->device->operations->copy(stream, COPY_TO_DEVICE, device, buffer, size);
    return stream->device->operations->copy(stream, COPY_TO_HOST, buffer, device, size);
}

bool gpcc_measure_part(const Staging *staging, Batch *batch, const void *host, size_t item_size)
{
    size_t rest = item_size - batch->offset;
    batch->count = 1;
    batch->size = rest;
    /* Cut at round addresses, so that no two threads fault on the same huge page. */
    if (rest > staging->capacity)
        batch->size = staging->capacity - ((uintptr_t)host + batch->offset) % staging->capacity;
    return batch->size == rest;
}

static bool take_batch(Progress *progress, Batch *batch)
{
    const Staging *staging = progress->staging;
    pthread_mutex_lock(&progress->lock);
    bool is_left = progress->status == DEVICE_OK && progress->next.first < staging->item_count;
    if (is_left) {
        *batch = progress->next;
        if (staging->layout->measure(staging, batch))
            progress->next = (Batch){.first = batch->first + batch->count};
        else
            progress->next.offset += batch->size;
    }
    pthread_mutex_unlock(&progress->lock);
    return is_left;
}

static void note_failure(Progress *progress, DeviceStatus status)
{
    pthread_mutex_lock(&progress->lock);
    if (progress->status == DEVICE_OK) {
        progress->status = status;
        snprintf(progress->message, sizeof progress->message, "%s", gpcc_device_message());
    }
    pthread_mutex_unlock(&progress->lock);
}

static DeviceStatus upload_batch(const Staging *staging, const Batch *batch, Buffer *buffer)
{
    DeviceStream *stream = staging->stream;
    staging->layout->copy_on_host(staging, batch, buffer->bytes);
    DEVICE_TRY(staging->layout->copy_on_device(staging, batch, buffer->bytes));
    DEVICE_TRY(stream->device->operations->record_event(stream, buffer->event));
    buffer->is_in_flight = true;
    return DEVICE_OK;
}

static DeviceStatus download_batch(const Progress *progress, const Batch *batch, Buffer *buffer)
{
    const Staging *staging = progress->staging;
    DeviceStream *stream = staging->stream;
    const DeviceOperations *operations = stream->device->operations;
    DEVICE_TRY(staging->layout->copy_on_device(staging, batch, buffer->bytes));
    if (progress->threads == 1) {
        DEVICE_TRY(operations->wait(stream));
    } else {
        DEVICE_TRY(operations->record_event(stream, buffer->event));
        DEVICE_TRY(operations->wait_event(stream->device, buffer->event));
    }
    staging->layout->copy_on_host(staging, batch, buffer->bytes);
    return DEVICE_OK;
}

/* All threads queue on the caller's stream, which keeps the transfer in order with its other work. */
static void move_batches(void *argument, int member)
{
    (void)member;
    Progress *progress = argument;
    const Staging *staging = progress->staging;
    Device *device = staging->stream->device;
    bool is_upload = staging->kind == TRANSFER_UP;
    Batch batch;
    while (take_batch(progress, &batch)) {
        Buffer *buffer = NULL;
        DeviceStatus status = gpcc_take_buffer(progress->buffers, &buffer);
        if (status != DEVICE_OK) {
            note_failure(progress, status);
            return;
        }
        status = is_upload ? upload_batch(staging, &batch, buffer) : download_batch(progress, &batch, buffer);
        if (status != DEVICE_OK) {
            note_failure(progress, status);
            device->operations->wait(staging->stream); /* a copy may be queued that no event follows */
        }
        gpcc_return_buffer(progress->buffers, buffer);
    }
}

static int available_threads(void)
{
    return gpcc_core_count() < MOST_THREADS ? gpcc_core_count() : MOST_THREADS;
}

static int count_threads(const Staging *staging)
{
    size_t useful = staging->bytes / BYTES_PER_THREAD;
    if (useful <= 1)
        return 1;
    return useful < (size_t)available_threads() ? (int)useful : available_threads();
}

DeviceStatus gpcc_prepare_transfers(Device *device)
{
    int count = (available_threads() + 2 * SPARE_BUFFERS - 1) / SPARE_BUFFERS * SPARE_BUFFERS;
    BufferPool *pool = NULL;
    DEVICE_TRY(gpcc_prepare_buffers(device, LARGE_BUFFER, count, &pool));
    return gpcc_prepare_buffers(device, SMALL_BUFFER, count, &pool);
}

DeviceStatus gpcc_stage(Staging *staging)
{
    size_t buffer_size = staging->bytes < LARGE_TRANSFER ? SMALL_BUFFER : LARGE_BUFFER;
    Progress progress = {
        .staging = staging, .threads = count_threads(staging), .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    /* The link idles while threads fill their first batches or empty their last, so give each several. */
    staging->capacity = buffer_size;
    while (staging->capacity > MIN_BATCH && staging->bytes / staging->capacity < 2 * (size_t)progress.threads)
        staging->capacity /= 2;
    int wanted = progress.threads + (staging->kind == TRANSFER_UP ? SPARE_BUFFERS : 0);
    DEVICE_TRY(gpcc_prepare_buffers(staging->stream->device, buffer_size, wanted, &progress.buffers));
    gpcc_work_together(move_batches, &progress, progress.threads);
    pthread_mutex_destroy(&progress.lock);
    return progress.status == DEVICE_OK ? DEVICE_OK
                                        : gpcc_device_fail(progress.status, "%s", progress.message);
}
