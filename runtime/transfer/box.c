/* Transfers ranges and strided boxes. A box travels as rows, packed tight in the buffer. */
#include "staging.h"

static void remove_dimension(TransferBox *box, long removed)
{
    box->rank--;
    for (long i = removed; i < box->rank; i++)
        box->dimensions[i] = box->dimensions[i + 1];
}

/* Keeps the dimensions that lead anywhere, with their strides positive and rising. */
static TransferBox sort_dimensions(const TransferBox *given)
{
    TransferBox box = {.host = given->host, .device = given->device, .size = given->size};
    for (long i = 0; i < given->rank; i++) {
        struct gpcc_dimension dimension = given->dimensions[i];
        if (dimension.count == 1 || dimension.stride == 0)
            continue;
        if (dimension.stride < 0) {
            box.host = (char *)box.host + (dimension.count - 1) * dimension.stride;
            box.device = (char *)box.device + (dimension.count - 1) * dimension.stride;
            dimension.stride = -dimension.stride;
        }
        long place = box.rank++;
        for (; place > 0 && box.dimensions[place - 1].stride > dimension.stride; place--)
            box.dimensions[place] = box.dimensions[place - 1];
        box.dimensions[place] = dimension;
    }
    return box;
}

/* Joins rows that touch, and dimensions of which one only continues the other. */
static void merge_dimensions(TransferBox *box)
{
    while (box->rank > 0 && (size_t)box->dimensions[0].stride <= box->size) {
        box->size += (size_t)((box->dimensions[0].count - 1) * box->dimensions[0].stride);
        remove_dimension(box, 0);
    }
    for (long i = 0; i + 1 < box->rank;) {
        struct gpcc_dimension *inner = &box->dimensions[i];
        const struct gpcc_dimension *outer = inner + 1;
        long steps = outer->stride / inner->stride;
        if (outer->stride % inner->stride == 0 && steps <= inner->count) {
            inner->count += (outer->count - 1) * steps;
            remove_dimension(box, i + 1);
        } else {
            i++;
        }
    }
}

/* The device copies along the first dimension in one call, so that one should be the longest. */
static void put_longest_first(TransferBox *box)
{
    if (box->rank == 0)
        box->dimensions[box->rank++] = (struct gpcc_dimension){1, (long)box->size};
    for (long i = 1; i < box->rank; i++) {
        if (box->dimensions[i].count > box->dimensions[0].count) {
            struct gpcc_dimension longer = box->dimensions[i];
            box->dimensions[i] = box->dimensions[0];
            box->dimensions[0] = longer;
        }
    }
}

static size_t row_offset(const TransferBox *box, size_t row)
{
    size_t offset = 0;
    for (long i = 0; i < box->rank; i++) {
        offset += row % (size_t)box->dimensions[i].count * (size_t)box->dimensions[i].stride;
        row /= (size_t)box->dimensions[i].count;
    }
    return offset;
}

/* How many rows of a batch, from its row 'done' on, follow each other along the first dimension. */
static size_t count_run(const TransferBox *box, const Batch *batch, size_t done)
{
    size_t length = (size_t)box->dimensions[0].count;
    size_t run = length - (batch->first + done) % length;
    return run < batch->count - done ? run : batch->count - done;
}

static bool measure(const Staging *staging, Batch *batch)
{
    const TransferBox *box = staging->items;
    if (box->size > staging->capacity)
        return gpcc_measure_part(staging, batch, (char *)box->host + row_offset(box, batch->first),
                                 box->size);
    size_t fitting = staging->capacity / box->size, left = staging->item_count - batch->first;
    batch->count = fitting < left ? fitting : left;
    batch->size = batch->count * box->size;
    return true;
}

static void copy_on_host(const Staging *staging, const Batch *batch, char *buffer)
{
    const TransferBox *box = staging->items;
    size_t size = batch->size / batch->count, stride = (size_t)box->dimensions[0].stride;
    for (size_t done = 0, run; done < batch->count; done += run) {
        run = count_run(box, batch, done);
        char *host = (char *)box->host + row_offset(box, batch->first + done) + batch->offset;
        for (size_t row = 0; row < run; row++)
            gpcc_stage_on_host(staging, host + row * stride, buffer + (done + row) * size, size);
    }
}

static DeviceStatus copy_on_device(const Staging *staging, const Batch *batch, char *buffer)
{
    const TransferBox *box = staging->items;
    DeviceStream *stream = staging->stream;
    const DeviceOperations *operations = stream->device->operations;
    if (batch->count == 1) {
        char *device = (char *)box->device + row_offset(box, batch->first) + batch->offset;
        return gpcc_stage_on_device(staging, device, buffer, batch->size);
    }
    size_t size = box->size, stride = (size_t)box->dimensions[0].stride;
    for (size_t done = 0, run; done < batch->count; done += run) {
        run = count_run(box, batch, done);
        char *device = (char *)box->device + row_offset(box, batch->first + done);
        char *packed = buffer + done * size;
        if (staging->kind == TRANSFER_UP) {
            const DeviceRows rows = {device, packed, stride, size, size, run};
            DEVICE_TRY(operations->copy_rows(stream, COPY_TO_DEVICE, &rows));
        } else {
            const DeviceRows rows = {packed, device, size, stride, size, run};
            DEVICE_TRY(operations->copy_rows(stream, COPY_TO_HOST, &rows));
        }
    }
    return DEVICE_OK;
}

static const Layout box_layout = {measure, copy_on_host, copy_on_device};

static bool is_empty(const TransferBox *box)
{
    for (long i = 0; i < box->rank; i++)
        if (box->dimensions[i].count < 1)
            return true;
    return box->size == 0;
}

DeviceStatus gpcc_transfer_box(DeviceStream *stream, TransferKind kind, const TransferBox *box)
{
    if (is_empty(box))
        return DEVICE_OK;
    TransferBox plain = sort_dimensions(box);
    merge_dimensions(&plain);
    if (kind == TRANSFER_UP && plain.rank == 0 && plain.size <= DEVICE_STORE_LIMIT)
        return stream->device->operations->store(stream, plain.device, plain.host, plain.size);
    put_longest_first(&plain);

    size_t rows = 1;
    for (long i = 0; i < plain.rank; i++)
        rows *= (size_t)plain.dimensions[i].count;
    size_t bytes = rows * plain.size, extent = row_offset(&plain, rows - 1) + plain.size;
    /* Huge pages under a sparse box would take memory that the program never uses. */
    if (kind == TRANSFER_DOWN && bytes >= extent / 2)
        gpcc_expect_download(plain.host, extent);
    Staging staging = {.stream = stream,
                       .kind = kind,
                       .layout = &box_layout,
                       .items = &plain,
                       .item_count = rows,
                       .bytes = bytes};
    return gpcc_stage(&staging);
}

DeviceStatus gpcc_transfer(DeviceStream *stream, TransferKind kind, void *host, void *device, size_t size)
{
    const TransferBox box = {.host = host, .device = device, .size = size};
    return gpcc_transfer_box(stream, kind, &box);
}

DeviceStatus gpcc_upload_carefully(DeviceStream *stream, void *host, void *device, size_t size)
{
    TransferBox box = {.host = host, .device = device, .size = size};
    put_longest_first(&box);
    Staging staging = {.stream = stream,
                       .kind = TRANSFER_UP,
                       .is_careful = true,
                       .layout = &box_layout,
                       .items = &box,
                       .item_count = 1,
                       .bytes = size};
    return gpcc_stage(&staging);
}
