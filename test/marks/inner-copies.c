// A loop whose inner directive has its own copy of a variable that is used later stays as gcc compiles it.
// RUN: %agree --host-allowed -fopenmp -fgp-marks=openmp %s
#include <stdio.h>

static int x[100][5], kept[100];

int main(void)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) {
        int t = 3;
#pragma omp simd private(t)
        for (int k = 0; k < 5; k++) {
            t = k;
            x[i][k] = t;
        }
        kept[i] = t;
    }
    printf("%d %d\n", kept[7], x[7][4]);
}
