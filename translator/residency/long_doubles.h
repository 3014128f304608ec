/* The IR has no 'long double', but host code that computes with it still touches only its operands. */
#ifndef GPCC_RESIDENCY_LONG_DOUBLES_H
#define GPCC_RESIDENCY_LONG_DOUBLES_H

#include "ir/ir.h"

/* Whether it is an operator, a conversion, a constant or a function of libm, on numbers of which one is such.
 */
bool is_long_double_operation(const Expr *expr);
/* The statement itself if it has no such operation. Else a copy that touches at least the same memory, in
   which each gives an unknown value. It is fit only for a summary. */
Stmt *without_long_doubles(Stmt *statement);

#endif
