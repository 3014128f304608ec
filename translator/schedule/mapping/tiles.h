/* Tiles: a block of threads takes neighbouring iterations through their sequential loops together, and what
   those loops use passes through shared memory. Each iteration still takes its steps in their order. */
#ifndef GPCC_SCHEDULE_MAPPING_TILES_H
#define GPCC_SCHEDULE_MAPPING_TILES_H

#include "analysis/plan/plan.h"
#include "schedule/mapping/tile_space.h"

typedef enum {
    /* Iterations use the same elements, as in a matrix product or a sum over all pairs. The block loads each
       once, and a thread keeps several iterations in registers. */
    TILES_FOR_REUSE,
    /* Each iteration has its own line of elements, as in a recurrence along rows. Many threads load and store
       the lines, whichever way they lie in memory, and a few run the iterations. */
    TILES_FOR_LINES,
} TilePurpose;

/* The accesses to one place. */
typedef struct {
    long shift;    /* from the operand's place, in steps of the sequential loop */
    List accesses; /* of Access */
    bool is_loaded, is_written;
} Tap;

/* A place in memory that a sequential loop uses at every step, with its neighbours along that loop. */
typedef struct {
    const Access *access;
    Linear place; /* in elements */
    List taps;    /* of Tap */
    long reach;   /* the largest shift; the least is 0 */
    Side side;    /* of a staged one: the side that it moves along besides the depth, or else the depth */
    List limits;  /* of Linear: where it is used */
    bool is_in_written_array;
} Operand;

/* Some statements of an iteration, or one sequential loop. */
typedef struct {
    Space space;        /* with a depth if it is a loop; 'statements' are then its body */
    const Level *level; /* the innermost of the space's loops around the statements */
    List statements;    /* of Stmt */
    List limits;        /* of Linear: where they run */
    List staged;        /* of Operand: those that move with the depth, and pass through shared memory */
    List held;          /* of Operand: the others, which stay in registers */
    bool is_harmless;   /* iterations beyond the box may run it too, on values that mean nothing */
} Section;

typedef struct {
    TilePurpose purpose;
    Space space;             /* of the parallel loops */
    List sections;           /* of Section, in order */
    int threads[SIDE_DEPTH]; /* that run iterations, along each side of a block */
    int shares[SIDE_DEPTH];  /* a thread's iterations along each side */
    int block_width;         /* the threads along x, with those that only load and store */
    int depth;               /* the steps that one tile serves */
    const Condition *when;
} Tiles;

/* NULL unless such tiles are sound, and may pay. */
Tiles *plan_tiles(const Plan *plan, TilePurpose purpose);

/* Whether tiles for lines apply, and find neighbouring iterations side by side, which lanes would not. */
bool walks_down_columns(const Plan *plan);

/* tile_operands.c */
/* Whether neighbours along the side find the operand side by side in memory. */
bool is_near(const Operand *operand, Side side);
bool is_in_callee(const Nest *nest, const Access *access);
/* Fills in the operands of a loop. Returns false if tiles are of no use to it. */
bool find_operands(const Plan *plan, Tiles *tiles, Section *loop);

#endif
