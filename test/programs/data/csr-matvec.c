/* Compressed sparse rows with ragged and empty rows; the extent of every array is known only from data. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

static double multiply(int rows, const int *start, const int *col, const double *val, const double *x, double *y)
{
    int r, e;
    double acc, xy = 0.0;
#pragma gp offload
    for (r = 0; r < rows; r++) {
        acc = 0.0;
        for (e = start[r]; e < start[r + 1]; e++)
            acc = acc + val[e] * x[col[e]];
        y[r] = acc;
        xy += acc * x[r];
    }
    return xy;
}

int main(void)
{
    const int n = 3001;
    int *start = malloc((n + 1) * sizeof *start), *col = malloc(n * 12 * sizeof *col), used = 0;
    double *val = malloc(n * 12 * sizeof *val), *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
    double sum = 0;

    for (int r = 0; r < n; r++) {
        start[r] = used;
        for (int k = 0; k < r * 7 % 13; k++, used++) {
            col[used] = (r * 31 + k * k * 57) % n;
            val[used] = 1.0 / (1 + k + r % 3);
        }
        x[r] = 1.0 + (r % 17) * 0.1;
    }
    start[n] = used;
    printf("first %.10e\n", multiply(n, start, col, val, x, y));
    printf("second %.10e\n", multiply(n, start, col, val, y, x));
    for (int r = 0; r < n; r++)
        sum += x[r] * (r % 91 + 1);
    printf("entries %d checksum %.10e\n", used, sum);
    free(start);
    free(col);
    free(val);
    free(x);
    free(y);
    return 0;
}
