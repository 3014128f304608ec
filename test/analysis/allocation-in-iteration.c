// Memory that an iteration allocates and frees is its own.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int n = 21;
static double sums[200];

int main(void)
{
#pragma gp offload
    for (int i = 0; i < 200; i++) {
        double *terms = malloc(n * sizeof *terms);
        int *marks = calloc(n, sizeof *marks);
        if (!terms || !marks)
            exit(1);
        for (int k = 0; k < n; k++) {
            terms[k] = i + k;
            marks[k * i % n]++;
        }
        for (int k = 0; k < n; k++)
            sums[i] += terms[n - 1 - k] * marks[k];
        free(marks);
        free(terms);
    }
    printf("%g %g\n", sums[7], sums[199]);
}
