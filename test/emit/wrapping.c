// Under -fwrapv, a kernel's signed arithmetic wraps too, although CUDA has no such flag.
// RUN: %round_trip agree %s %t -fwrapv
// RUN: FileCheck %s <%t.cu
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    int big = *(int *)memory + 2147483647, steps = 0;
    long huge = *(int *)memory + 9223372036854775807L;
    short narrow = big;
    // CHECK: int hash = (int)((unsigned)big * 31 + 7);
    int hash = big * 31 + 7;
    SHOW(hash), SHOW(big + 1 > big), SHOW(huge * 2 / 2), SHOW(-(big + 1) < 0), SHOW((big << 1) / 2);
    for (int i = big - 3; i > 0; i++)
        steps++;
    SHOW(steps), SHOW(narrow *= big), SHOW(big++), SHOW(big -= 2), SHOW(++huge < 0);
}
