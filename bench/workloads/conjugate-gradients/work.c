/* A sparse product, two dot products and two updates per iteration, with scalars passing between them. */
#include <stdlib.h>

#include "workloads.h"

static void multiply(const SparseMatrix *a, const double *x, double *y)
{
#pragma omp parallel for
#pragma gp offload
    for (int row = 0; row < a->rows; row++) {
        double sum = 0;
        for (int entry = a->row_start[row]; entry < a->row_start[row + 1]; entry++)
            sum += a->value[entry] * x[a->column[entry]];
        y[row] = sum;
    }
}

static double dot(int n, const double *x, const double *y)
{
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
#pragma gp offload
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

void conjugate_gradients(const SparseMatrix *a, int iterations, const double *b, double *x)
{
    int n = a->rows;
    double *residual = malloc(n * sizeof *residual);
    double *direction = malloc(n * sizeof *direction);
    double *product = malloc(n * sizeof *product);
#pragma omp parallel for
#pragma gp offload
    for (int i = 0; i < n; i++) {
        x[i] = 0;
        residual[i] = direction[i] = b[i];
    }

    double error = dot(n, residual, residual);
    for (int done = 0; done < iterations; done++) {
        multiply(a, direction, product);
        double length = error / dot(n, direction, product);
#pragma omp parallel for
#pragma gp offload
        for (int i = 0; i < n; i++) {
            x[i] += length * direction[i];
            residual[i] -= length * product[i];
        }
        double previous = error;
        error = dot(n, residual, residual);
        double turn = error / previous;
#pragma omp parallel for
#pragma gp offload
        for (int i = 0; i < n; i++)
            direction[i] = residual[i] + turn * direction[i];
    }
    free(residual);
    free(direction);
    free(product);
}
