/* A thread's mirrors, in order of address. They never overlap: ranges that do share one. */
#ifndef GPCC_MEMORY_MIRRORS_H
#define GPCC_MEMORY_MIRRORS_H

#include "memory/mirror.h"

/* The mirror that holds all of 'range', or null. */
Mirror *gpcc_find_mirror(const Mirrors *mirrors, Range range);
/* Walks the mirrors that overlap a range, by index. */
#define FOR_MIRRORS_IN(index, mirrors, range)                                                                \
    for (size_t index = gpcc_ranges_find(&(mirrors)->ranges, (range).begin);                                 \
         index < (mirrors)->ranges.count && overlap((mirrors)->ranges.items[index], range); index++)

static inline void gpcc_mark_in_use(const Mirrors *mirrors, Mirror *mirror)
{
    mirror->last_use = mirrors->clock;
    mirror->host_reads = mirror->host_writes = 0;
}

/* Finds, makes or enlarges a mirror to hold 'range', and marks it in use. That may replace other mirrors.
   Returns null for lack of memory. */
Mirror *gpcc_place(Session *session, Range range, const struct gpcc_array *array);
/* Like gpcc_take_block, but evicts the mirrors that are not in use if it must, the oldest first. */
bool gpcc_make_room(Session *session, size_t size, Block *block);

/* Both give up the device's bytes in a range, and the mirrors that this leaves empty. */
void gpcc_evict_mirrors(Session *session, Range range);
void gpcc_discard_mirrors(Session *session, Range range);
/* Evicts the mirrors whose last use was before 'time'. */
void gpcc_evict_older(Session *session, unsigned long time);

void gpcc_free_mirrors(Mirrors *mirrors);

#endif
