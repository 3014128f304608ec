// A reduction that the loop only assigns is still combined with its old value.
// RUN: %agree --host-allowed -fopenmp -fgp-marks=openmp %s
#include <stdio.h>

static double a[100] = {[7] = -1};

int main(void)
{
    int flags = 4;
#pragma omp parallel for reduction(| : flags)
    for (int i = 0; i < 100; i++)
        if (a[i] < 0)
            flags = 1;
    printf("%d\n", flags);
}
