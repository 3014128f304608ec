/* Solves Poisson's equation on a cube by conjugate gradients, with the matrix in compressed sparse rows.
   The arrays sit in a struct and are indexed through each other; the pragmas still need no clauses.
   Usage: conjugate-gradients [SIDE] */
#include <math.h>

#include "sample.h"

#define TOLERANCE 1e-6
#define MAX_ITERATIONS 10000

typedef struct {
    int rows;
    int *row_start; /* rows + 1 offsets into column and value */
    int *column;
    double *value;
} Matrix;

static void append_entry(Matrix *a, int row, int column, double value)
{
    int entry = a->row_start[row + 1]++;
    a->column[entry] = column;
    a->value[entry] = value;
}

/* The seven-point Laplacian on side^3 points, zero outside them. */
static Matrix make_laplacian(int side)
{
    Matrix a = {.rows = side * side * side};
    a.row_start = allocate(a.rows + 1, sizeof *a.row_start);
    a.column = allocate(7 * a.rows, sizeof *a.column);
    a.value = allocate(7 * a.rows, sizeof *a.value);
    for (int row = 0; row < a.rows; row++) {
        a.row_start[row + 1] = a.row_start[row];
        append_entry(&a, row, row, 6);
        for (int axis = 0, stride = 1; axis < 3; axis++, stride *= side) {
            int coordinate = row / stride % side;
            if (coordinate > 0)
                append_entry(&a, row, row - stride, -1);
            if (coordinate < side - 1)
                append_entry(&a, row, row + stride, -1);
        }
    }
    return a;
}

static void multiply(const Matrix *a, const double *x, double *product)
{
#pragma gp offload
    for (int row = 0; row < a->rows; row++) {
        double sum = 0;
        for (int entry = a->row_start[row]; entry < a->row_start[row + 1]; entry++)
            sum += a->value[entry] * x[a->column[entry]];
        product[row] = sum;
    }
}

static double dot(int n, const double *x, const double *y)
{
    double sum = 0;
#pragma gp offload
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

/* Solves a x = 1, starting from x = 0. Returns the number of iterations. */
static int solve(const Matrix *a, double *x)
{
    int n = a->rows;
    double *residual = allocate(n, sizeof *residual);
    double *direction = allocate(n, sizeof *direction);
    double *product = allocate(n, sizeof *product);
#pragma gp offload
    for (int i = 0; i < n; i++)
        residual[i] = direction[i] = 1;

    double squared_error = dot(n, residual, residual);
    int iterations = 0;
    while (iterations < MAX_ITERATIONS && sqrt(squared_error / n) > TOLERANCE) {
        multiply(a, direction, product);
        double length = squared_error / dot(n, direction, product);
#pragma gp offload
        for (int i = 0; i < n; i++) {
            x[i] += length * direction[i];
            residual[i] -= length * product[i];
        }
        double previous = squared_error;
        squared_error = dot(n, residual, residual);
        double turn = squared_error / previous;
#pragma gp offload
        for (int i = 0; i < n; i++)
            direction[i] = residual[i] + turn * direction[i];
        iterations++;
    }
    free(residual);
    free(direction);
    free(product);
    return iterations;
}

int main(int argc, char **argv)
{
    int side = number_argument(argc, argv, 1, "SIDE", 128, 1, 640);
    Matrix a = make_laplacian(side);
    double *x = allocate(a.rows, sizeof *x);

    double start = seconds();
    int iterations = solve(&a, x);
    report_time(start);

    int centre = side / 2 * (side * side + side + 1);
    printf("%d unknowns, %d iterations, centre value %.5e\n", a.rows, iterations, x[centre]);
    free(a.row_start);
    free(a.column);
    free(a.value);
    free(x);
    return 0;
}
