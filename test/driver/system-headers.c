// Headers that only gcc can read do not disturb a marked file.
// REQUIRES: x86_64
// RUN: %agree -fopenmp %s
#include <immintrin.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <tgmath.h>

static atomic_int calls;

static double lane_sum(const double *a)
{
    atomic_fetch_add(&calls, 1);
    __m128d pair = _mm_loadu_pd(a);
    return _mm_cvtsd_f64(_mm_add_sd(pair, _mm_unpackhi_pd(pair, pair)));
}

int main(void)
{
    double a[100];
#pragma gp offload
    for (int i = 0; i < 100; i++)
        a[i] = 0.5 * i;
    double sum = lane_sum(a + 10);
    printf("%g %d %d\n", sqrt(sum), atomic_load(&calls), omp_get_thread_num());
}
