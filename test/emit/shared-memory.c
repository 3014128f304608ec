// A block's threads share a variable, and wait for each other at a barrier.
// RUN: %round_trip run %s %t 2 64 | FileCheck %s
// RUN: FileCheck %s --check-prefix=CUDA <%t.cu
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    // CUDA: __shared__ double shared_tile[8][8] __align__(16);
    double shared_tile[8][8];
    int row = local_index(0) / 8, column = local_index(0) % 8;
    shared_tile[row][column] = thread_index(0);
    // CUDA: __syncthreads();
    barrier();
    ((double *)memory)[thread_index(0)] = shared_tile[column][row];
}

KERNEL(report)
{
    // CHECK: 8 72 119
    double *transposed = memory;
    printf("%g %g %g\n", transposed[1], transposed[65], transposed[126]);
}
