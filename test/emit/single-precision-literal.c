// Under -fsingle-precision-constant, a literal is a float even where it becomes a double at once.
// RUN: %round_trip agree %s %t -fsingle-precision-constant
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    SHOW_REAL(*(double *)memory + 0.3);
}
