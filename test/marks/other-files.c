// The link offloads a loop that calls another file, or leaves it to gcc with no error and no warning.
// RUN: %agree --separately -fgp-marks=openmp -fopenmp -fgp-info %s %S/Inputs/callees.c 2>&1 \
// RUN:     | FileCheck %s --implicit-check-not=warning
#include <stdio.h>

long square(long x), unless_told(long x);

int main(void)
{
    long sum = 0;
    int i = -1;
    // CHECK: :[[@LINE+2]]:5: remark: loop offloaded
#pragma omp parallel for reduction(+ : sum)
    for (i = 0; i < 500; i++)
        sum += square(i);
    // CHECK: :[[@LINE+1]]:1: remark: this loop stays as gcc compiles it: it uses 'getenv'
#pragma omp parallel for reduction(+ : sum)
    for (i = 0; i < 500; i++)
        sum += unless_told(i);
    printf("%ld %d\n", sum, i);
}
