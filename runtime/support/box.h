/* Strided sets of host addresses. */
#ifndef GPCC_SUPPORT_BOX_H
#define GPCC_SUPPORT_BOX_H

#include "support/ranges.h"

#include <gpcc/runtime.h>

/* Pieces of 'size' bytes, at 'begin' plus the sum of k * stride. Dimension 0 is the innermost. Each count is
   at least 2, and each stride at least the span of the dimensions inside it, so pieces come in order of
   address and never overlap. A size of 0 makes the box empty. */
typedef struct {
    uintptr_t begin;
    size_t size;
    int rank;
    struct {
        size_t count, stride;
    } dimensions[GPCC_MAX_RANK];
} Box;

typedef struct {
    Box *items;
    size_t count, capacity;
} Boxes;

static inline Box box_of_range(Range range)
{
    return (Box){.begin = range.begin, .size = range_size(range)};
}

/* The bytes of a bounded access. Returns false if they make no box, which then holds more than them. */
bool gpcc_box_of_access(Box *box, const void *base, const struct gpcc_access *access);

Range gpcc_box_hull(const Box *box);
size_t gpcc_box_pieces(const Box *box);
size_t gpcc_box_bytes(const Box *box);
/* Appends the pieces, in order. */
void gpcc_box_list(const Box *box, Ranges *list);
Ranges gpcc_box_set(const Box *box);
/* Appends the part of the box that is inside 'range', as a few boxes, in order. */
void gpcc_box_clip(const Box *box, Range range, Boxes *list);
/* The address of a piece, by its number. */
uintptr_t gpcc_box_piece(const Box *box, size_t number);
/* Fills the gaps that cost more to skip than to copy. They are all mapped if the pieces are. */
void gpcc_box_fill_narrow_gaps(Box *box);
/* Whether the pieces are too many and too close to keep track of one by one. */
bool gpcc_box_is_fine_grained(const Box *box);
/* Extends 'box' by 'next' if the two make a box together, as neighbouring columns do. */
bool gpcc_box_extend(Box *box, const Box *next);

bool gpcc_box_equal(const Box *a, const Box *b);
bool gpcc_box_meets(const Box *box, Range range);
/* Answers false where a proof would be costly. */
bool gpcc_box_disjoint(const Box *a, const Box *b);

#endif
