/* A block for each signal and a thread for each butterfly, with both work arrays in shared memory. */
#include <cmath>

#include "cuda_side.cuh"
#include "workloads.h"

constexpr int HALF = SIGNAL_LENGTH / 2;

__global__ void transform(const double2 *__restrict__ roots, double2 *samples, double scale)
{
    __shared__ double2 work[2][SIGNAL_LENGTH];
    double2 *signal = samples + (long)blockIdx.x * SIGNAL_LENGTH;
    int own = threadIdx.x;
    double2 a = signal[own], b = signal[own + HALF];
#pragma unroll
    for (int run = 1, side = 0; run < SIGNAL_LENGTH; run *= 2, side ^= 1) {
        int start = own & -run;
        double2 root = roots[start];
        double real = a.x - b.x, imaginary = a.y - b.y;
        work[side][start + own] = {a.x + b.x, a.y + b.y};
        work[side][start + own + run] = {real * root.x - imaginary * root.y,
                                         real * root.y + imaginary * root.x};
        __syncthreads();
        a = work[side][own];
        b = work[side][own + HALF];
    }
    signal[own] = {a.x * scale, a.y * scale};
    signal[own + HALF] = {b.x * scale, b.y * scale};
}

void batched_transforms(int signals, int rounds, const Sample *roots, Sample *samples)
{
    size_t count = (size_t)signals * SIGNAL_LENGTH;
    Sample *device_roots = upload(roots, HALF), *device_samples = upload(samples, count);
    begin_kernels();
    for (int round = 0; round < rounds; round++)
        transform<<<signals, HALF>>>((double2 *)device_roots, (double2 *)device_samples,
                                     1 / std::sqrt(SIGNAL_LENGTH));
    end_kernels();
    download(samples, device_samples, count);
}
