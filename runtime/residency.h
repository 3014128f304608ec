/* What the host's own accesses do to the mirrors. */
#ifndef GPCC_RESIDENCY_H
#define GPCC_RESIDENCY_H

#include "footprint/footprint.h"

/* Makes these bytes current on the host. */
void gpcc_host_reads(Session *session, const Box *box);
/* The host is about to make all the accesses of a footprint. May drop the footprint's reach. */
void gpcc_host_touches(Session *session, const Footprint *footprint);

#endif
