// Helpers may allocate and free an iteration's work space, with shifted origins and tables of rows.
// RUN: %agree --exact %s
#include <stdio.h>
#include <stdlib.h>

static void *checked(size_t size)
{
    void *block = malloc(size);
    if (!block)
        exit(1);
    return block;
}

static double *vector(long low, long high)
{
    return (double *)checked((high - low + 2) * sizeof(double)) - low + 1;
}

static float **matrix(int rows, int columns)
{
    float **m = malloc((rows + 1) * sizeof *m);
    m[1] = calloc(rows * columns + 1, sizeof(float));
    for (int i = 2; i <= rows; i++)
        m[i] = m[i - 1] + columns;
    return m;
}

static void release(double *v, long low) { free(v + low - 1); }

int main(int argc, char **argv)
{
    const int n = 4 + argc;
    double y[60];
#pragma gp offload
    for (int i = 0; i < 60; i++) {
        float **m = matrix(n, n);
        y[i] = 0;
        for (int row = 1; row <= n; row++) {
            double *v = vector(1, n), *w = vector(1, row);
            for (int j = 1; j <= row; j++)
                v[j] = i + j, w[j] = j;
            m[row][row] += v[row] * w[1];
            y[i] += m[row][row] + m[1][2];
            release(v, 1);
            release(w, 1);
        }
        free(m[1]);
        free(m);
    }
    for (int i = 0; i < 60; i++)
        printf("%g\n", y[i]);
}
