/* Moves data in batches that each fit a pinned buffer. While one thread copies a batch between the program's
   memory and its buffer, the device copies the batches of others. */
#ifndef GPCC_TRANSFER_STAGING_H
#define GPCC_TRANSFER_STAGING_H

#include "transfer.h"

/* Several whole items, which are the rows of a box or the intervals of a list, or a part of one. */
typedef struct {
    size_t first, count;
    size_t offset; /* into the first item */
    size_t size;   /* of the data in the buffer */
} Batch;

typedef struct Staging Staging;

/* How boxes and lists differ. */
typedef struct {
    /* Given where a batch starts, sets its count and size. Returns whether it finishes its last item. */
    bool (*measure)(const Staging *staging, Batch *batch);
    /* Copies between the program's memory and the buffer. */
    void (*copy_on_host)(const Staging *staging, const Batch *batch, char *buffer);
    /* Queues the copy between the buffer and the device. */
    DeviceStatus (*copy_on_device)(const Staging *staging, const Batch *batch, char *buffer);
} Layout;

struct Staging {
    DeviceStream *stream;
    TransferKind kind;
    bool is_careful; /* an upload whose source may be unmapped */
    const Layout *layout;
    const void *items; /* the layout's */
    size_t item_count;
    size_t bytes;    /* in all */
    size_t capacity; /* the most bytes of a buffer that a batch may use; set by gpcc_stage */
};

DeviceStatus gpcc_stage(Staging *staging);

/* For layouts */

/* Measures a batch that holds as much of one item as it should. */
bool gpcc_measure_part(const Staging *staging, Batch *batch, const void *host, size_t item_size);
void gpcc_stage_on_host(const Staging *staging, char *host, char *buffer, size_t size);
DeviceStatus gpcc_stage_on_device(const Staging *staging, char *device, char *buffer, size_t size);

#endif
