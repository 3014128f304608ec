/* A dense matrix times a vector, again and again: the inner loop is a reduction along a row. */
#include <math.h>
#include <stdlib.h>

#include "workloads.h"

double power_iteration(int n, int iterations, const double *a, double *x)
{
    double *y = malloc(n * sizeof *y);
    double length = 0;
    for (int done = 0; done < iterations; done++) {
#pragma omp parallel for
#pragma gp offload
        for (int i = 0; i < n; i++) {
            double sum = 0;
            for (int j = 0; j < n; j++)
                sum += a[i * n + j] * x[j];
            y[i] = sum;
        }
        double squares = 0;
#pragma omp parallel for reduction(+ : squares)
#pragma gp offload
        for (int i = 0; i < n; i++)
            squares += y[i] * y[i];
        length = sqrt(squares);
#pragma omp parallel for
#pragma gp offload
        for (int i = 0; i < n; i++)
            x[i] = y[i] / length;
    }
    free(y);
    return length;
}
