// Under -fsingle-precision-constant, the host's compiler must not round the printed doubles too.
// RUN: %round_trip agree %s %t -fsingle-precision-constant
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    SHOW_REAL(*(double *)memory + 16777217);
}
