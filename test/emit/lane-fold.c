// Each lane of a subgroup gets the fold of all their values, while other subgroups do something else.
// RUN: %round_trip run %s %t 2 64 | FileCheck %s
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    int i = thread_index(0);
    double *results = (double *)memory + 4 * i;
    results[0] = lane_fold('+', 0.5 * i, 32);
    results[1] = lane_fold('>', (long)i, 4);
    results[2] = lane_fold('*', (float)i, 1);
    if (i / 8 % 2)
        results[3] = lane_fold('|', 1u << i % 16, 8);
}

KERNEL(report)
{
    // CHECK: 248 3 0 0
    // CHECK: 1272 75 73 65280
    for (double *results = memory; results < (double *)memory + 4 * 74; results += 4 * 73)
        printf("%g %g %g %g\n", results[0], results[1], results[2], results[3]);
}
