// A minimum or maximum keeps its first operand unless the second compares beyond it.
// RUN: %round_trip run %s %t | FileCheck %s
// RUN: %round_trip host %s %t | FileCheck %s
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    double zero = *(double *)memory, nan = __builtin_nan("");
    int i = 3;
    unsigned all = -1;
    // CHECK: 0 nan 0 -1 4294967295
    printf("%g %g %g %g %.0f\n", minimum(zero, -zero), maximum(nan, 1), maximum(zero, nan), minimum(i, -1),
           maximum(all, 2));
}
