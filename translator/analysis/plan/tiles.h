/* Tiles: a block of threads loads once what its iterations all read in a sequential loop, as in a matrix
   product or a sum over all pairs. Each iteration still takes that loop's steps in their order. */
#ifndef GPCC_ANALYSIS_PLAN_TILES_H
#define GPCC_ANALYSIS_PLAN_TILES_H

#include "analysis/plan/plan.h"

/* The first two are also the axes of the grid. */
typedef enum {
    SIDE_COLUMN,
    SIDE_ROW,
    SIDE_DEPTH, /* the sequential loop */
    SIDE_COUNT,
} Side;

/* One place in memory that the sequential loop uses at every step. */
typedef struct {
    const Access *access;
    List accesses; /* of Access: all those to that place */
    /* In elements: the place is 'origin' plus each loop's counter times its stride. */
    Polynomial origin, strides[SIDE_COUNT];
    bool is_written;
} Operand;

typedef struct {
    Level *levels[SIDE_COUNT]; /* no row where only one loop is parallel */
    List before, core, after;  /* of Stmt: what an iteration does up to, in and after the sequential loop */
    List staged;    /* of Operand: those that move with the depth, and pass through shared memory */
    List held;      /* of Operand: the others, which stay in registers */
    int threads[2]; /* of a block, along each side */
    int shares[2];  /* a thread's iterations along each side */
    int depth;      /* the steps that one tile serves */
    const Condition *when;
} Tiles;

/* NULL unless tiles are sound, and spare loads. */
Tiles *plan_tiles(const Plan *plan);

#endif
