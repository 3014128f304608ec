/* Which names in a program may stand for the same array. It is a guess, which only advice rests on. */
#ifndef GPCC_DRIVER_SUGGEST_ARRAYS_H
#define GPCC_DRIVER_SUGGEST_ARRAYS_H

#include "driver/suggest/program.h"

typedef struct {
    const JoinedProgram *program;
    Map joined_to; /* a union-find forest */
} Arrays;

Arrays join_array_names(const JoinedProgram *program);
/* Each array is an address that stands for all its names. */
typedef struct {
    List used, written;
} ArrayUses;

/* Adds the arrays that the statement or its callees subscript. */
void add_array_uses(const Arrays *arrays, const Stmt *statement, ArrayUses *uses);
/* Whether one writes an array that the other uses. */
bool do_interfere(const ArrayUses *one, const ArrayUses *other);

#endif
