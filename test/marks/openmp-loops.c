// Each of OpenMP's loop directives is a mark, whether gcc obeys it or not, and no pragma draws a warning.
// RUN: %agree --sequential-allowed -fgp-marks=openmp -fgp-info -Wall -Werror %s 2>&1 | FileCheck %s
// RUN: %agree --sequential-allowed -fgp-marks=openmp -fgp-info -fopenmp %s 2>&1 | FileCheck %s
// RUN: %gpcc -fgp-marks=openacc -fgp-info -fsyntax-only %s 2>&1 | count 0
#include <stdio.h>

static long a[500], b[500];

static void orphan(void)
{
    // CHECK: :[[@LINE+2]]:5: remark: loop offloaded
#pragma omp for
    for (int i = 0; i < 500; i++)
        b[i] += a[i];
}

int main(void)
{
    long sum = 0;
    // CHECK: :[[@LINE+2]]:5: remark: loop offloaded
#pragma omp parallel for simd schedule(dynamic, 4)
    for (int i = 0; i < 500; i++)
        a[i] = i * i;
#pragma omp parallel num_threads(3)
    orphan();
#pragma omp target data map(tofrom : a, b)
    {
        // CHECK: :[[@LINE+2]]:9: remark: loop offloaded
#pragma omp target teams distribute parallel for
        for (int i = 0; i < 500; i++)
            a[i] += b[499 - i];
#pragma omp target update from(a)
#pragma omp target teams
        {
            // CHECK: :[[@LINE+2]]:13: remark: loop offloaded
#pragma omp loop
            for (int i = 0; i < 500; i++)
                b[i] ^= a[i];
        }
    }
    // CHECK: :[[@LINE+3]]:5: remark: loop offloaded
#pragma omp target map(tofrom : sum)
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 500; i++)
        sum += a[i] + b[i];
    printf("%ld\n", sum);
}
