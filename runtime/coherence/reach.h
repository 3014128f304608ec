/* The memory that a statement reaches through pointers stored in memory: rows, members, lists and trees. */
#ifndef GPCC_COHERENCE_REACH_H
#define GPCC_COHERENCE_REACH_H

#include "coherence/device_copy.h"
#include "coherence/verdicts.h"

/* What the pointers that lead to one array point at. */
typedef struct {
    Ranges touched, written; /* for the test for overlap */
    unsigned long signature; /* of the pointers, in order */
    uintptr_t set_bits;      /* of any pointer that is surely one */
    bool overlaps_itself;    /* two of the pointers may lead to the same bytes */
} Reached;

struct Reach {
    Reached *arrays; /* one for each of the call's */
    size_t pointer_count, bytes_read, bytes_written;
    Ranges slots; /* where the pointers were read */
    Ranges sure_reads, vague_reads, sure_writes, vague_writes;
    Ranges rough; /* those parts of the vague ones that are whole mappings or stacks */

    unsigned long number;       /* from 1, in the order in which they were made */
    unsigned long spares_until; /* it writes no pointer of those up to this number */
    bool is_tested;             /* its arrays have been found not to conflict with each other */

    /* Set by gpcc_plan_reach */
    bool is_planned;
    Ranges sources[SOURCE_ROUGH + 1]; /* what the device must hold first */
    Ranges clusters;                  /* the ranges that get a device copy each */
    Range on_stack;
    bool has_run; /* on the device, and its device copies have forgotten nothing since */

    /* The question that all this answers */
    void **bases;
    struct gpcc_access *accesses;
    long array_count, access_count;
    const struct gpcc_site *site;
};

/* Null if the call follows no pointers. Fetches those that are not current on the host. */
Reach *gpcc_follow_pointers(DeviceContext *context, const struct gpcc_data *data);
/* Works out what a device needs. */
void gpcc_plan_reach(Reach *reach);
/* Drops the answers that rest on memory in this range. */
void gpcc_forget_reaches(Reaches *reaches, Range range);

/* The device copies have given up these bytes. */
void gpcc_note_forgotten(Reaches *reaches, Range range);

/* For reach_cache.c */
void gpcc_walk_pointers(DeviceContext *context, const struct gpcc_data *data, Reach *reach);

#endif
