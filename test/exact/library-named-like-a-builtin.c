// Behind -isystem, a library's own 'parity', 'prefetch' and 'times' are neither gcc's nor the C library's.
// RUN: %agree --separately -isystem%S/Inputs %s %S/Inputs/namesakes.c
#include <namesakes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int n = 100;
    double *a = calloc(n, sizeof *a), sum = 0;
    for (int step = 0; step < 4; step++) {
#pragma gp offload
        for (int i = 0; i < n; i++)
            a[i] += i;
        if (step % 2)
            prefetch(a, n);
        else
            times(a, n);
#pragma gp offload
        for (int i = 0; i < n; i++)
            sum += parity(i) * a[i];
    }
    printf("%g\n", sum);
}
