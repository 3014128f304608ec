/* After 'int plane = rows * columns;', a loop that names all three is analysed with the product in place of
   'plane'. Otherwise 'u[(z * rows + y) * columns + x - plane]' could be any element. */
#ifndef GPCC_NORMALIZE_DERIVED_SIZES_H
#define GPCC_NORMALIZE_DERIVED_SIZES_H

#include "ir/ir.h"

/* Of Stmt: the declarations of such sizes. */
List derived_sizes(const Stmt *loop, const Function *function);
/* The loop is a copy of one in the function. */
void expand_derived_sizes(const Stmt *loop, const Function *function);

#endif
