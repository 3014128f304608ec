/* Which names in a program may stand for the same array. It is a guess, which only advice rests on. */
#ifndef GPCC_DRIVER_SUGGEST_ARRAYS_H
#define GPCC_DRIVER_SUGGEST_ARRAYS_H

#include "driver/suggest/program.h"

typedef struct {
    const JoinedProgram *program;
    Map joined_to; /* a union-find forest */
} Arrays;

Arrays join_array_names(const JoinedProgram *program);
/* The arrays that the statement or its callees subscript, each as an address that stands for all its names.
 */
List arrays_in(const Arrays *arrays, const Stmt *statement);

#endif
