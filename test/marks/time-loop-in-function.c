// A function that waits for its team keeps data on the device if it is alone, and is right in a real team.
// RUN: env OMP_NUM_THREADS=3 %agree -fgp-marks=openmp -fopenmp --max-up 9000 --max-down 9000 %s
// RUN: env OMP_NUM_THREADS=3 %agree -fgp-marks=openmp -fopenmp --sequential-allowed %s -DCOUNT
#include <stdio.h>

static long field[1000];

void advance(int steps)
{
    for (int step = 0; step < steps; step++) {
#pragma omp for nowait
        for (int i = 0; i < 1000; i++)
            field[i] = field[i] * 3 % 1001 + i;
#pragma omp barrier
#pragma omp single
        field[7] += step;
    }
}

int main(void)
{
    int threads = 0;
#pragma omp parallel
    {
        advance(20);
#ifdef COUNT
#pragma omp atomic
        threads++;
#endif
    }
    printf("%ld %ld %d\n", field[7], field[999], threads);
}
