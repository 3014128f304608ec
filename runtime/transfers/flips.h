/* The host's half of an XOR download. */
#ifndef GPCC_TRANSFERS_FLIPS_H
#define GPCC_TRANSFERS_FLIPS_H

#include <stddef.h>

/* host[k] ^= flips[k], with no access to a host byte whose flip is zero: it may be another thread's. */
void gpcc_apply_flips(char *host, const char *flips, size_t size);

#endif
