/* 'die(format, ...)' only hands its arguments to vprintf, so each call's copy can take them as parameters. */
#ifndef GPCC_NORMALIZE_VARIABLE_ARGUMENTS_H
#define GPCC_NORMALIZE_VARIABLE_ARGUMENTS_H

#include "ir/ir.h"

/* The call's function is a variadic one's copy. Any other use of a 'va_list' is left, and refused later. */
void fix_variable_arguments(const Expr *call);

#endif
