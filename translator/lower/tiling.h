/* What the parts of a tiled kernel's lowering share. */
#ifndef GPCC_LOWER_TILING_H
#define GPCC_LOWER_TILING_H

#include "lower/lowering.h"

typedef struct {
    Lowering *lowering;
    const Tiles *tiles;
    Stmt *body;                   /* of the loops over tiles */
    Variable *corner[SIDE_COUNT]; /* the first coordinates of the tile at hand */
    Variable *end[SIDE_COUNT];    /* of the box */
    Variable *rank;               /* of the thread in its block */
    int run;                      /* a thread's iterations come in runs of neighbours, for wide loads */
    Map storage;                  /* from a Variable or an Operand to the array that stands for it */
    Map fields;                   /* from an Operand that only moves with the depth to its Field */
} Tiling;

/* Ints, counted from the tile's corner. NULL stands for 0. */
typedef struct {
    Expr *along[SIDE_COUNT];
} Spot;

/* tile_limits.c */
int length_of(const Tiles *tiles, Side side);
Expr *times(Expr *value, long factor);
Expr *coordinate_at(const Tiling *tiling, const Spot *spot, Side side);
/* A long. */
Expr *value_at_spot(const Tiling *tiling, const Linear *linear, const Spot *spot, const char *name);
/* Either may be NULL, for a test that always passes. */
Expr *conjoin(Expr *left, Expr *right);
/* That the spot meets the limits (of Linear); NULL if there are none. */
Expr *meets_limits(const Tiling *tiling, const List *limits, const Spot *spot);
/* That the whole tile does. */
Expr *tile_meets_limits(const Tiling *tiling, const List *limits);
/* Narrows a range of depths, two longs, to those that meet the limits at the spot; or anywhere in the tile,
   if that is NULL. */
void narrow_depths(const Tiling *tiling, const List *limits, const Spot *spot, Expr **first, Expr **end);

/* tile_memory.c */
const char *name_of_operand(const Operand *operand);
void declare_tiles(Tiling *tiling, const Section *loop);
Expr *in_memory(const Tiling *tiling, const Operand *operand, const Spot *spot);
Expr *in_tile(const Tiling *tiling, const Operand *operand, const Spot *spot, long shift);
/* A tile comes in two moves, so that its loads can be under way while the tile before is in use. Returns the
   registers that hold it in between; NULL if nothing of it is loaded. */
Variable *declare_registers(const Tiling *tiling, Stmt *block, const Operand *operand);
/* 'ahead' is the distance along the depth from the tile at hand. */
void append_fetch(const Tiling *tiling, Stmt *block, const Operand *operand, Variable *registers, int ahead);
void append_commit(const Tiling *tiling, Stmt *block, const Operand *operand, Variable *registers);
void append_write_back(const Tiling *tiling, Stmt *block, const Operand *operand, const Tap *tap);

#endif
