/* A histogram per block in shared memory, fed four bytes at a load. */
#include "cuda_side.cuh"
#include "workloads.h"

__global__ void count(long n, const unsigned char *__restrict__ data, unsigned *bins)
{
    __shared__ unsigned own[HISTOGRAM_BINS];
    for (int bin = threadIdx.x; bin < HISTOGRAM_BINS; bin += BLOCK)
        own[bin] = 0;
    __syncthreads();
    for (long i = thread_index(); i < n / 4; i += thread_count()) {
        uchar4 four = ((const uchar4 *)data)[i];
        atomicAdd(&own[four.x], 1);
        atomicAdd(&own[four.y], 1);
        atomicAdd(&own[four.z], 1);
        atomicAdd(&own[four.w], 1);
    }
    if (thread_index() < n % 4)
        atomicAdd(&own[data[n - 1 - thread_index()]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < HISTOGRAM_BINS; bin += BLOCK)
        atomicAdd(&bins[bin], own[bin]);
}

void histogram(long n, int passes, const unsigned char *host_data, unsigned *host_bins)
{
    unsigned char *data = upload(host_data, n);
    unsigned *bins = upload(host_bins, HISTOGRAM_BINS);
    begin_kernels();
    for (int done = 0; done < passes; done++)
        count<<<resident_blocks(), BLOCK>>>(n, data, bins);
    end_kernels();
    download(host_bins, bins, HISTOGRAM_BINS);
}
