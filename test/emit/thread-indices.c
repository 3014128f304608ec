// Every thread knows its place, in CUDA's own words.
// RUN: %round_trip run %s %t 3 4 2 | FileCheck %s
// RUN: FileCheck %s --check-prefix=CUDA <%t.cu
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    // CUDA: long x = (long)blockIdx.x * blockDim.x + threadIdx.x;
    long x = thread_index(0);
    // CUDA: int before = (int)threadIdx.x - 1;
    int before = local_index(0) - 1;
    // CUDA: int row = threadIdx.y;
    int row = local_index(1);
    // CHECK: 9 1 of 12 2, before 0, row 1, block 2 of 3, size 4 2 1, twice 18
    if (thread_rank() == 21)
        printf("%ld %ld of %ld %ld, before %d, row %d, block %d of %d, size %d %d %d, twice %ld\n", x,
               thread_index(1), thread_count(0), 24 / thread_count(0), before, row, block_index(0),
               block_count(0), block_size(0), block_size(1), block_size(2), 2 * thread_index(0));
}
