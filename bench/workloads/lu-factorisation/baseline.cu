/* For each pivot, one kernel scales its column and another updates the rest. It is not blocked. */
#include "cuda_side.cuh"
#include "workloads.h"

constexpr int ROWS = 8; /* for each thread */

__global__ void scale_column(int n, int pivot, double *a)
{
    int row = pivot + 1 + thread_index();
    if (row < n)
        a[row * n + pivot] /= a[pivot * n + pivot];
}

__global__ void update_rest(int n, int pivot, const double *__restrict__ done, double *__restrict__ a)
{
    int column = pivot + 1 + thread_index(), top = pivot + 1 + blockIdx.y * ROWS;
    if (column >= n)
        return;
    double above = done[pivot * n + column];
#pragma unroll
    for (int row = top; row < top + ROWS; row++)
        if (row < n)
            a[row * n + column] -= done[row * n + pivot] * above;
}

void lu_factorisation(int n, double *host_a)
{
    double *a = upload(host_a, n * n);
    begin_kernels();
    for (int pivot = 0; pivot < n - 1; pivot++) {
        int rest = n - 1 - pivot;
        scale_column<<<blocks_for(rest), BLOCK>>>(n, pivot, a);
        update_rest<<<dim3(blocks_for(rest), blocks_for(rest, ROWS)), BLOCK>>>(n, pivot, a, a);
    }
    end_kernels();
    download(host_a, a, n * n);
}
