/* Power iteration with a block per row, and the vector's length left on the device. */
#include <math.h>

#include "cuda_side.cuh"
#include "workloads.h"

__global__ void multiply(int n, const double *__restrict__ a, const double *__restrict__ x,
                         double *__restrict__ y, double *squares)
{
    const double *row = a + (size_t)blockIdx.x * n;
    double sum = 0;
    for (int j = threadIdx.x; j < n; j += BLOCK)
        sum += row[j] * x[j];
    sum = block_sum(sum);
    if (threadIdx.x == 0) {
        y[blockIdx.x] = sum;
        atomicAdd(squares, sum * sum);
    }
}

__global__ void normalise(int n, const double *__restrict__ y, double *__restrict__ x, const double *squares)
{
    int i = thread_index();
    if (i < n)
        x[i] = y[i] / sqrt(*squares);
}

double power_iteration(int n, int iterations, const double *host_a, double *host_x)
{
    double *a = upload(host_a, (size_t)n * n);
    double *x = upload(host_x, n);
    double *y = device_array<double>(n);
    double *squares = device_zeros<double>(iterations);
    begin_kernels();
    for (int done = 0; done < iterations; done++) {
        multiply<<<n, BLOCK>>>(n, a, x, y, &squares[done]);
        normalise<<<blocks_for(n), BLOCK>>>(n, y, x, &squares[done]);
    }
    end_kernels();
    double last;
    download(&last, &squares[iterations - 1], 1);
    download(host_x, x, n);
    return sqrt(last);
}
