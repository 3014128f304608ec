/* Conjugate gradients with each dot product fused into the kernel before it, and the scalars left on the
 * device. */
#include "cuda_side.cuh"
#include "workloads.h"

__global__ void squared_length(int n, const double *__restrict__ x, double *total)
{
    double sum = 0;
    for (int i = thread_index(); i < n; i += thread_count())
        sum += x[i] * x[i];
    add_to_total(total, sum);
}

__global__ void multiply(int n, const int *__restrict__ row_start, const int *__restrict__ column,
                         const double *__restrict__ value, const double *__restrict__ direction,
                         double *__restrict__ product, double *curvature)
{
    double dot = 0;
    for (int row = thread_index(); row < n; row += thread_count()) {
        double sum = 0;
        for (int entry = row_start[row]; entry < row_start[row + 1]; entry++)
            sum += value[entry] * direction[column[entry]];
        product[row] = sum;
        dot += direction[row] * sum;
    }
    add_to_total(curvature, dot);
}

/* errors[0] is this iteration's squared error; errors[1] receives the next one's. */
__global__ void advance(int n, const double *__restrict__ direction, const double *__restrict__ product,
                        double *__restrict__ x, double *__restrict__ residual, const double *curvature,
                        double *errors)
{
    double length = errors[0] / *curvature, sum = 0;
    for (int i = thread_index(); i < n; i += thread_count()) {
        x[i] += length * direction[i];
        residual[i] -= length * product[i];
        sum += residual[i] * residual[i];
    }
    add_to_total(&errors[1], sum);
}

__global__ void turn(int n, const double *__restrict__ residual, double *__restrict__ direction,
                     const double *errors)
{
    double ratio = errors[1] / errors[0];
    for (int i = thread_index(); i < n; i += thread_count())
        direction[i] = residual[i] + ratio * direction[i];
}

void conjugate_gradients(const SparseMatrix *a, int iterations, const double *b, double *host_x)
{
    int n = a->rows, grid = resident_blocks();
    int *row_start = upload(a->row_start, n + 1);
    int *column = upload(a->column, a->row_start[n]);
    double *value = upload(a->value, a->row_start[n]);
    double *residual = upload(b, n);
    double *direction = duplicate(residual, n);
    double *product = device_array<double>(n);
    double *x = device_zeros<double>(n);
    double *errors = device_zeros<double>(iterations + 1);
    double *curvatures = device_zeros<double>(iterations);

    begin_kernels();
    squared_length<<<grid, BLOCK>>>(n, residual, errors);
    for (int done = 0; done < iterations; done++) {
        multiply<<<grid, BLOCK>>>(n, row_start, column, value, direction, product, &curvatures[done]);
        advance<<<grid, BLOCK>>>(n, direction, product, x, residual, &curvatures[done], &errors[done]);
        turn<<<grid, BLOCK>>>(n, residual, direction, &errors[done]);
    }
    end_kernels();
    download(host_x, x, n);
}
