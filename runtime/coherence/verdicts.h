/* What trials have found. A verdict holds until the memory that its trial read is written. */
#ifndef GPCC_COHERENCE_VERDICTS_H
#define GPCC_COHERENCE_VERDICTS_H

#include "coherence/context.h"
#include "transfer/saved.h"

typedef struct {
    char *items;
    size_t count, capacity;
} Bytes;

/* Some of the program's memory, and the place of its cells in a shadow's block. */
typedef struct {
    Range range;
    int granule_bits;
    size_t offset;
} Shadow;

typedef struct {
    Shadow *items;
    size_t count, capacity;
} Shadows;

struct Verdict {
    DeviceContext *context;
    const struct gpcc_site *site;
    Bytes key; /* the trial's arguments */
    /* The host declares writes only while data is on the device, so its own verdicts compare a copy. */
    bool is_on_device;
    Saved inputs;
    /* These are kept only if there are duplicates. */
    Shadows shadows;
    size_t
        program_shadows; /* those after them are of threads' copies, at the addresses that the trial used */
    Block block;
};

/* The index of the verdict for the same question, or the count. */
size_t gpcc_find_verdict(const Verdicts *verdicts, const Verdict *question);
/* Takes it over. The oldest may have to go. */
void gpcc_add_verdict(Verdicts *verdicts, Verdict *verdict);
void gpcc_drop_verdict(Verdicts *verdicts, size_t index);
/* Drops the device's verdicts that rest on memory in this range. */
void gpcc_forget_verdicts(Verdicts *verdicts, Range range);
void gpcc_free_verdicts(Verdicts *verdicts);

void gpcc_free_shadows(Verdict *verdict);
void gpcc_free_verdict(Verdict *verdict);

#endif
