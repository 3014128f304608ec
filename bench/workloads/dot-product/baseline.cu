/* The dot product with warp shuffles and one atomic addition per block. */
#include "cuda_side.cuh"
#include "workloads.h"

__global__ void dot(long n, const double *__restrict__ a, const double *__restrict__ b, double *total)
{
    double sum = 0;
    for (long i = thread_index(); i < n; i += thread_count())
        sum += a[i] * b[i];
    add_to_total(total, sum);
}

double dot_product(long n, const double *host_a, const double *host_b)
{
    double *a = upload(host_a, n);
    double *b = upload(host_b, n);
    double *total = device_zeros<double>(1);
    begin_kernels();
    dot<<<resident_blocks(), BLOCK>>>(n, a, b, total);
    end_kernels();
    double sum;
    download(&sum, total, 1);
    return sum;
}
