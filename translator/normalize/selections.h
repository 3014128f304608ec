/* The many spellings of a running maximum become one, which the analysis knows. */
#ifndef GPCC_NORMALIZE_SELECTIONS_H
#define GPCC_NORMALIZE_SELECTIONS_H

#include "ir/ir.h"

/* Rewrites 'm = x > m ? x : m', also through a function or GNU's statement expression, as
   'if (x > m) m = x;'. Leaves alone an element that the marked loop's own index picks. */
void normalize_selections(Stmt *body, const Stmt *marked_loop, const List *program);

#endif
