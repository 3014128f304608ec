/* What gcc's flags mean for the translator and for the kernels. */
#ifndef GPCC_DRIVER_CODE_FLAGS_H
#define GPCC_DRIVER_CODE_FLAGS_H

#include "ir/ir.h"

bool has_fast_math(const List *flags);
bool may_reassociate(const List *flags);
bool may_be_interposed(const List *flags);
bool may_ignore_errno(const List *flags);
ComplexRules complex_rules(const List *flags);
bool has_wrapping_integers(const List *flags);
bool has_debug_lines(const List *flags);
/* Those that change what C means, for the front end. */
List language_flags(const List *flags);
/* Without gpcc's own options. */
List gcc_flags(const List *flags);
/* Whether kernels may fuse a multiplication with an addition. It may run gcc to find out. */
bool may_fuse(const List *flags);

#endif
