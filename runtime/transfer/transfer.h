/* Moves data between the program's own, pageable memory and a device.

   A transfer comes after the work already on its stream, and before later work. It is finished with host
   memory on return: uploaded bytes may change, though they may not have arrived yet, and downloaded ones
   are there. Only the named host bytes are read or written.

   Any number of threads may transfer at once, each on its own stream. Small transfers stay on the calling
   thread; large ones are shared with up to gpcc_core_count() others. A download that fails may have
   written part of its destination. */
#ifndef GPCC_TRANSFER_TRANSFER_H
#define GPCC_TRANSFER_TRANSFER_H

#include "devices/device.h"

typedef enum {
    TRANSFER_UP,
    TRANSFER_DOWN,
    /* host[k] ^= device[k], with no access at all to a host byte whose device byte is zero. */
    TRANSFER_DOWN_XOR
} TransferKind;

typedef struct {
    void *host, *device;
    size_t size;
} TransferInterval;

/* 'size' bytes at each sum of k * stride, for 0 <= k < count, laid out alike on both sides. Dimensions
   come in any order; strides may be negative or zero. A count below 1 makes the box empty. Pieces may
   overlap, except for TRANSFER_DOWN_XOR. */
typedef struct {
    void *host, *device;
    size_t size;
    long rank;
    struct gpcc_dimension dimensions[GPCC_MAX_RANK];
} TransferBox;

DeviceStatus gpcc_transfer(DeviceStream *stream, TransferKind kind, void *host, void *device, size_t size);
DeviceStatus gpcc_transfer_box(DeviceStream *stream, TransferKind kind, const TransferBox *box);
/* Intervals of any sizes, in any order, whose destinations do not overlap. Small ones travel together. */
DeviceStatus gpcc_transfer_list(DeviceStream *stream, TransferKind kind, const TransferInterval *intervals,
                                size_t count);

/* Uploads memory of which parts may be unmapped at any moment. Those parts arrive as garbage. */
DeviceStatus gpcc_upload_carefully(DeviceStream *stream, void *host, void *device, size_t size);

/* Says that all these host bytes are about to be downloaded, so that untouched ones can get huge pages.
   A large transfer does this itself; it is for a caller that downloads one range in several parts. Returns
   whether it looks untouched. */
bool gpcc_expect_download(void *host, size_t size);

/* Pins the buffers and starts the threads that transfers would otherwise get step by step. */
DeviceStatus gpcc_prepare_transfers(Device *device);

/* The pinned memory that transfers hold, in bytes. */
size_t gpcc_staging_bytes(void);

#endif
