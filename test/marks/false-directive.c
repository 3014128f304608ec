// A directive is a request too: where iterations conflict, the answer is still that of gcc's build.
// RUN: %agree --host-allowed -fgp-marks=openmp,openacc %s
// RUN: not %gpcc -fgp-marks=openmp,cilk %s 2>&1 | FileCheck %s
// CHECK: error: '-fgp-marks=' takes 'openmp', 'openacc' or 'openmp,openacc', not 'cilk'
#include <stdio.h>

int main(void)
{
    unsigned value[300] = {1}, parent[300], state = 1;
#pragma omp parallel for
    for (int i = 0; i < 300; i++)
        parent[i] = (state = state * state + 7) % (i + 1);
#pragma acc parallel loop independent
    for (int i = 0; i < 300; i++)
        value[i] = 3 * value[parent[i]] + 1;
    printf("%u %u\n", value[299], state);
}
