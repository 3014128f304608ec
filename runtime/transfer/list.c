/* Transfers lists of intervals. Small ones share a buffer, which holds their data and then a list of pieces,
   from which the device scatters or gathers them all in one call. */
#include "staging.h"

enum {
    /* From this size on, an interval is worth a call of its own. */
    LARGE_INTERVAL = 64 << 10,
    /* So are this few, which spares most programs the loading of the kernel that gathers. */
    FEW_INTERVALS = 8,
    /* One warp copies a piece, and waits for the link at every step. */
    PIECE_SIZE = 2048,
    WORD = 8
};

static size_t padded(size_t size)
{
    return (size + WORD - 1) / WORD * WORD;
}

static const TransferInterval *first_interval(const Staging *staging, const Batch *batch)
{
    return (const TransferInterval *)staging->items + batch->first;
}

static bool measure(const Staging *staging, Batch *batch)
{
    const TransferInterval *intervals = first_interval(staging, batch);
    if (intervals->size >= LARGE_INTERVAL)
        return gpcc_measure_part(staging, batch, intervals->host, intervals->size);
    size_t pieces = 0;
    batch->count = batch->size = 0;
    while (batch->first + batch->count < staging->item_count) {
        size_t size = intervals[batch->count].size;
        pieces += (size + PIECE_SIZE - 1) / PIECE_SIZE;
        if (size >= LARGE_INTERVAL ||
            batch->size + padded(size) + pieces * sizeof(DevicePiece) > staging->capacity)
            break;
        batch->size += padded(size);
        batch->count++;
    }
    return true;
}

/* The bytes of an interval that are in the batch. */
static size_t size_in_batch(const TransferInterval *interval, const Batch *batch)
{
    return interval->size >= LARGE_INTERVAL ? batch->size : interval->size;
}

static void copy_on_host(const Staging *staging, const Batch *batch, char *buffer)
{
    const TransferInterval *intervals = first_interval(staging, batch);
    for (size_t i = 0; i < batch->count; i++) {
        size_t size = size_in_batch(&intervals[i], batch);
        if (size > 0)
            gpcc_stage_on_host(staging, (char *)intervals[i].host + batch->offset, buffer, size);
        buffer += padded(size);
    }
}

static DeviceStatus copy_as_pieces(const Staging *staging, const Batch *batch, char *buffer)
{
    const TransferInterval *intervals = first_interval(staging, batch);
    DevicePiece *pieces = (DevicePiece *)(buffer + batch->size);
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        for (size_t offset = 0; offset < intervals[i].size; offset += PIECE_SIZE) {
            char *device = (char *)intervals[i].device + offset;
            size_t size = intervals[i].size - offset < PIECE_SIZE ? intervals[i].size - offset : PIECE_SIZE;
            if (staging->kind == TRANSFER_UP)
                pieces[count++] = (DevicePiece){device, buffer + offset, size};
            else
                pieces[count++] = (DevicePiece){buffer + offset, device, size};
        }
        buffer += padded(intervals[i].size);
    }
    return staging->stream->device->operations->copy_pieces(staging->stream, pieces, count);
}

static DeviceStatus copy_on_device(const Staging *staging, const Batch *batch, char *buffer)
{
    if (batch->count > FEW_INTERVALS)
        return copy_as_pieces(staging, batch, buffer);
    const TransferInterval *intervals = first_interval(staging, batch);
    for (size_t i = 0; i < batch->count; i++) {
        size_t size = size_in_batch(&intervals[i], batch);
        if (size > 0)
            DEVICE_TRY(
                gpcc_stage_on_device(staging, (char *)intervals[i].device + batch->offset, buffer, size));
        buffer += padded(size);
    }
    return DEVICE_OK;
}

static const Layout list_layout = {measure, copy_on_host, copy_on_device};

DeviceStatus gpcc_transfer_list(DeviceStream *stream, TransferKind kind, const TransferInterval *intervals,
                                size_t count)
{
    if (count == 1)
        return gpcc_transfer(stream, kind, intervals->host, intervals->device, intervals->size);
    Staging staging = {
        .stream = stream, .kind = kind, .layout = &list_layout, .items = intervals, .item_count = count};
    for (size_t i = 0; i < count; i++) {
        staging.bytes += intervals[i].size;
        if (kind == TRANSFER_DOWN)
            gpcc_expect_download(intervals[i].host, intervals[i].size);
    }
    return staging.bytes > 0 ? gpcc_stage(&staging) : DEVICE_OK;
}
