// One parallel region around a time loop keeps its data on the device.
// RUN: %agree -fgp-marks=openmp --max-up 17000 --max-down 17000 %s
// RUN: env OMP_NUM_THREADS=3 %agree -fgp-marks=openmp -fopenmp --max-up 17000 --max-down 17000 %s
#include <stdio.h>
#include <stdlib.h>

enum {
    N = 1000
};

static void smooth(long *to, const long *from)
{
#pragma omp for
    for (int i = 1; i < N - 1; i++)
        to[i] = (from[i - 1] + from[i] + from[i + 1]) / 2 % 1000;
}

int main(void)
{
    long *old = calloc(N, sizeof *old), *new = calloc(N, sizeof *new), *const first = old, total;
    int step = -1;
    old[N / 2] = 999;
#pragma omp parallel default(none) firstprivate(old, new) private(step) shared(total)
    for (step = 0; step < 21; step++) {
        smooth(new, old);
#pragma omp single
        total = 0;
#pragma omp for reduction(+ : total) nowait
        for (int i = 0; i < N; i++)
            total += new[i];
#pragma omp barrier
#pragma omp master
        printf("%ld %ld\n", total, new[N / 2]);
#pragma omp barrier
        long *const held = old;
        old = new;
        new = held;
    }
    printf("%d %d %ld\n", step, old == first, first[N / 2 + 1]);
}
