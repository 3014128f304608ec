// Private variables keep their old values if gcc obeys the directive, and otherwise get their last ones.
// RUN: %agree -fgp-marks=openmp -fopenmp %s | FileCheck %s
// RUN: %agree -fgp-marks=openmp %s | FileCheck %s --check-prefix=IGNORED
// RUN: %gpcc -fgp-marks=openmp -fopenmp -fgp-info -fsyntax-only %s 2>&1 | not grep 'stays as gcc'
// CHECK: i -1 j -2 held 5 first 7 work 1 last 1399
// IGNORED: i 200 j 4 held 199 first 7 work 398 last 1399
#include <stdio.h>

static int work[4] = {1, 1, 1, 1};

int main(void)
{
    int i = -1, j = -2, held = 5, first = 7, last = 0, most = 0, bins[8] = {0}, out[200];
    long sum = 0;
#pragma omp parallel for private(j, held, work) firstprivate(first) lastprivate(last) reduction(+ : sum)
    for (i = 0; i < 200; i++) {
        held = i;
        for (j = 0; j < 4; j++)
            work[j] = held * 2 + j;
        last = out[i] = work[i & 3] + held * (first - 2) + 3;
        sum += out[i];
#pragma omp atomic
        bins[out[i] % 8]++;
#pragma omp critical
        if (out[i] % 97 > most)
            most = out[i] % 97;
    }
    printf("i %d j %d held %d first %d work %d last %d\n", i, j, held, first, work[0], last);
    printf("%ld %d %d\n", sum, most, bins[3]);
}
