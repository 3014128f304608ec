/* A copy of some host memory, to compare with or to put back. Large ones are shared among threads. */
#ifndef GPCC_TRANSFER_SAVED_H
#define GPCC_TRANSFER_SAVED_H

#include "support/ranges.h"

typedef struct {
    Ranges set;
    char *bytes; /* its ranges, end to end */
    size_t capacity;
} Saved;

/* Copies the set's bytes, into the old buffer if that is large enough. Fails for lack of memory. */
bool gpcc_save(Saved *saved, int threads);
bool gpcc_is_unchanged(const Saved *saved, int threads);
/* Stores only to bytes that have changed: the others may be read-only. */
void gpcc_restore(const Saved *saved, int threads);
void gpcc_free_saved(Saved *saved);

#endif
