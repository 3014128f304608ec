/* The iterations of a tiled nest as a box of coordinates, cut down by linear limits. */
#ifndef GPCC_SCHEDULE_MAPPING_TILE_SPACE_H
#define GPCC_SCHEDULE_MAPPING_TILE_SPACE_H

#include "analysis/nest.h"

/* The first three are also the axes of the grid. */
typedef enum {
    SIDE_COLUMN,
    SIDE_ROW,
    SIDE_BATCH, /* a tile has one iteration along it */
    SIDE_DEPTH, /* a sequential loop */
    SIDE_COUNT,
} Side;

/* 'offset' plus each coordinate times its factor. All are invariant. As a limit, it must not be negative,
   and its factors are constants. */
typedef struct {
    Polynomial offset, factors[SIDE_COUNT];
} Linear;

/* A loop's coordinate runs from 0 to below 'extent'. It moves with the user's index, even where each run of
   the loop starts elsewhere, so that neighbours in a triangle agree on it. */
typedef struct {
    const Level *level;
    Linear counter, index;
    Polynomial extent;
} Dimension;

typedef struct {
    const Dimension *sides[SIDE_COUNT]; /* NULL for those that the nest lacks */
} Space;

/* Loops come outermost first. Returns false unless this one just steps an index between linear bounds. */
bool add_dimension(Space *space, Side side, const Nest *nest, const Level *level);
bool to_linear(const Space *space, Polynomial number, Linear *linear);
bool moves_along(const Linear *linear, Side side);
/* Of a limit: -1, 0 or 1 along the depth. */
long factor_of(const Linear *limit, Side side);

/* Appends what the box does not say of 'domain', a condition inside 'level', to 'limits' (of Linear). What
   is invariant joins 'when'. Returns false if the rest is not linear. */
bool find_limits(const Space *space, const Level *level, const Condition *domain, List *limits,
                 const Condition **when);
/* Appends the limits that say where the box ends. */
void add_edges(const Space *space, List *limits);
/* Changes the limits to say that some coordinate along the side meets them. Returns false if they cannot. */
bool project_out(const Space *space, Side side, List *limits, const Condition **when);

#endif
