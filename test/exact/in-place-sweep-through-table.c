// Forward substitution through a sparse matrix reads the rows that it has just solved.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int n = 300000;
    int *start = malloc((n + 1) * sizeof *start), *column = malloc(2 * n * sizeof *column), used = 0;
    double *value = malloc(2 * n * sizeof *value), *x = calloc(n, sizeof *x);
    for (int row = 0; row < n; row++) {
        start[row] = used;
        if (row > 0)
            column[used] = row - 1, value[used++] = -1;
        if (row > 500)
            column[used] = row - 500, value[used++] = -0.99;
    }
    start[n] = used;
#pragma gp offload
    for (int row = 0; row < n; row++) {
        double rest = 1;
        for (int k = start[row]; k < start[row + 1]; k++)
            rest -= value[k] * x[column[k]];
        x[row] = rest / 2;
    }
    printf("%.9e %.9e\n", x[n / 2 + 3], x[n - 1]);
    return 0;
}
