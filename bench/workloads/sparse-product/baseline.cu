/* The loop of work.c word for word, a thread per row, with no range checks. */
#include "cuda_side.cuh"
#include "workloads.h"

__global__ void multiply(int n, const int *__restrict__ row_start, const int *__restrict__ column,
                         const double *__restrict__ value, const double *__restrict__ x,
                         double *__restrict__ y)
{
    for (int row = thread_index(); row < n; row += thread_count()) {
        double sum = 0;
        for (int entry = row_start[row]; entry < row_start[row + 1]; entry++)
            sum += value[entry] * x[column[entry]];
        y[row] = sum;
    }
}

void sparse_product(const SparseMatrix *a, int repeats, const double *host_x, double *host_y)
{
    int n = a->rows;
    int *row_start = upload(a->row_start, n + 1);
    int *column = upload(a->column, a->row_start[n]);
    double *value = upload(a->value, a->row_start[n]);
    double *x = upload(host_x, n);
    double *y = device_array<double>(n);
    begin_kernels();
    for (int done = 0; done < repeats; done++)
        multiply<<<blocks_for(n), BLOCK>>>(n, row_start, column, value, x, y);
    end_kernels();
    download(host_y, y, n);
}
