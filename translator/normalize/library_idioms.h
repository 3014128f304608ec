/* What the C library's macros and gcc's built-ins expand to, in forms that a kernel has. */
#ifndef GPCC_NORMALIZE_LIBRARY_IDIOMS_H
#define GPCC_NORMALIZE_LIBRARY_IDIOMS_H

#include "ir/ir.h"

/* Look-ups in the tables of <ctype.h> become calls, and atomic operations become plain ones. The test
   that allows that goes to the top of 'first_block'. */
void replace_library_idioms(const Stmt *body, Stmt *first_block);

#endif
