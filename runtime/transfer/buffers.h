/* The pinned buffers that transfers pass through. Pinning is slow, so they are made only when needed and
   then kept. */
#ifndef GPCC_TRANSFER_BUFFERS_H
#define GPCC_TRANSFER_BUFFERS_H

#include "devices/device.h"

enum {
    SMALL_BUFFER = 512 << 10,
    LARGE_BUFFER = 2 << 20
};

typedef struct Buffer {
    char *bytes;
    DeviceEvent *event;
    bool is_in_flight; /* the device may read it until the event passes */
    struct Buffer *next;
} Buffer;

typedef struct BufferPool BufferPool;

/* The pool of buffers of one of the two sizes, grown to 'wanted' buffers if it may be. */
DeviceStatus gpcc_prepare_buffers(Device *device, size_t size, int wanted, BufferPool **prepared);
/* Waits for a buffer that the device is done with. A thread may hold only one at a time. */
DeviceStatus gpcc_take_buffer(BufferPool *pool, Buffer **taken);
void gpcc_return_buffer(BufferPool *pool, Buffer *buffer);

#endif
