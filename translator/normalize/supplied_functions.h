/* Functions of the C library that a kernel gets as plain C, so that the analysis sees their accesses. */
#ifndef GPCC_NORMALIZE_SUPPLIED_FUNCTIONS_H
#define GPCC_NORMALIZE_SUPPLIED_FUNCTIONS_H

#include "ir/ir.h"

/* For a call of a function that a system header declares: our definition, or NULL. */
const Function *find_supplied_function(const Expr *call);
/* Any function of supplied_functions.inc, or NULL. */
Function *supplied_function_named(const char *name);
/* For lgamma, if code in sight names 'signgam': a version that sets it. Else NULL. */
const Function *find_signed_gamma(const Function *function, const Unit *unit, const List *program);

#endif
