/* The bytes that an access touches over a whole nest, as a box that the host can compute. */
#ifndef GPCC_ANALYSIS_FOOTPRINT_H
#define GPCC_ANALYSIS_FOOTPRINT_H

#include "analysis/nest.h"
#include "gpcc/runtime.h"

/* As struct gpcc_access. */
typedef struct {
    long flags;
    const Condition *when; /* invariant; the box is empty otherwise */
    Polynomial offset;
    long size;
    int rank;
    Polynomial counts[GPCC_MAX_RANK], strides[GPCC_MAX_RANK];
    bool follows_window; /* its first dimension is the counter of 'window' */
    Polynomial first_iteration;
    const Object *leads_to;
} Box;

/* 'window' is the level that the runtime may run in pieces, or NULL. */
Box footprint(const Access *access, const Level *window);
/* Whether the access touches all of its box, wherever its pointer leads. */
bool fills_its_box(const Access *access);
/* An invariant condition under which the writes (of Access) leave no byte of the box as it was. */
const Condition *when_filled(const Box *box, const List *writes);
/* Appends the box to the list (of Box), unless one there covers it or can grow to do so. */
void add_box(List *boxes, Box box);

#endif
