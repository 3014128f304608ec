/* What the host's own accesses do to the device copies. */
#ifndef GPCC_COHERENCE_HOST_ACCESSES_H
#define GPCC_COHERENCE_HOST_ACCESSES_H

#include "coherence/device_copies.h"
#include "coherence/footprint.h"

enum {
    /* Fetching one element takes about as long as copying this much. */
    BYTES_PER_FETCH = 256 << 10
};

/* Makes these bytes current on the host. */
void gpcc_host_reads(DeviceContext *context, const Box *box);
/* The host is about to make all the accesses of a footprint. May drop the footprint's reach. */
void gpcc_host_touches(DeviceContext *context, const Footprint *footprint);
/* The same for one access, with these flags. For a box, it is for the caller to drop reaches. */
void gpcc_host_touches_range(DeviceContext *context, Range range, long flags);
void gpcc_host_touches_box(DeviceContext *context, const Box *box, long flags);
/* Brings host memory up to date and gives up every device copy. */
void gpcc_go_home(DeviceContext *context);

#endif
