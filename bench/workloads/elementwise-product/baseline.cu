/* The element-wise product in a grid-stride loop. */
#include "cuda_side.cuh"
#include "workloads.h"

__global__ void multiply(long n, const unsigned *__restrict__ a, const unsigned *__restrict__ b,
                         unsigned *__restrict__ c)
{
    for (long i = thread_index(); i < n; i += thread_count())
        c[i] = a[i] * b[i];
}

void elementwise_product(long n, const unsigned *host_a, const unsigned *host_b, unsigned *host_c)
{
    unsigned *a = upload(host_a, n);
    unsigned *b = upload(host_b, n);
    unsigned *c = device_array<unsigned>(n);
    begin_kernels();
    multiply<<<resident_blocks(), BLOCK>>>(n, a, b, c);
    end_kernels();
    download(host_c, c, n);
}
