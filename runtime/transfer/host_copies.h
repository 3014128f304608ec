/* Copies between the program's memory and a buffer that memcpy cannot do. */
#ifndef GPCC_TRANSFER_HOST_COPIES_H
#define GPCC_TRANSFER_HOST_COPIES_H

#include <stddef.h>

/* host[k] ^= flips[k], with no access to a host byte whose flip is zero: it may be another thread's. */
void gpcc_apply_flips(char *host, const char *flips, size_t size);

/* Like memcpy, but leaves nothing of 'to' in this core's cache. */
void gpcc_copy_past_cache(char *to, const char *from, size_t size);
/* Skips the pages of 'from' that cannot be read. */
void gpcc_copy_carefully(char *to, const char *from, size_t size);

#endif
