/* The pinned buffers that transfers pass through. Pinning is slow, so they are made only when needed and
   then kept. */
#ifndef GPCC_TRANSFERS_BUFFERS_H
#define GPCC_TRANSFERS_BUFFERS_H

#include "../devices/device.h"

enum {
    SMALL_BUFFER = 256 << 10,
    LARGE_BUFFER = 2 << 20
};

typedef struct Buffer {
    char *bytes;
    DeviceEvent *event;
    bool is_in_flight; /* the device may read it until the event passes */
    struct BufferPool *pool;
    struct Buffer *next;
} Buffer;

/* Gives a buffer of one of the two sizes, which the device is done with. Rather than wait for one, this makes
   another while there are fewer than 'wanted'. A thread may hold only one buffer at a time. */
DeviceStatus gpcc_take_buffer(Device *device, size_t size, int wanted, Buffer **buffer);
void gpcc_return_buffer(Buffer *buffer);

#endif
