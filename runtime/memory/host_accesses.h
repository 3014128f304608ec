/* What the host's own accesses do to the mirrors. */
#ifndef GPCC_MEMORY_HOST_ACCESSES_H
#define GPCC_MEMORY_HOST_ACCESSES_H

#include "footprint/footprint.h"
#include "memory/mirrors.h"

enum {
    /* Fetching one element takes about as long as copying this much. */
    BYTES_PER_FETCH = 256 << 10
};

/* Makes these bytes current on the host. */
void gpcc_host_reads(Session *session, const Box *box);
/* The host is about to make all the accesses of a footprint. May drop the footprint's reach. */
void gpcc_host_touches(Session *session, const Footprint *footprint);
/* The same for one access, with these flags. For a box, it is for the caller to drop reaches. */
void gpcc_host_touches_range(Session *session, Range range, long flags);
void gpcc_host_touches_box(Session *session, const Box *box, long flags);
/* Brings host memory up to date and gives up every device copy. */
void gpcc_go_home(Session *session);

#endif
