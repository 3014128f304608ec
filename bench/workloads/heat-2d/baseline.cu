/* 2-D heat with the residual fused into the stencil. Each thread walks down a short column, keeping the cells
 * above in registers. */
#include <utility>

#include "cuda_side.cuh"
#include "workloads.h"

constexpr int ROWS_PER_BLOCK = 16;

__global__ void step(int n, const double *__restrict__ now, double *__restrict__ next, double *largest)
{
    int x = thread_index();
    int first = 1 + blockIdx.y * ROWS_PER_BLOCK;
    int end = min(first + ROWS_PER_BLOCK, n - 1);
    double change = 0;
    if (x > 0 && x < n - 1) {
        double above = now[(first - 1) * n + x], centre = now[first * n + x];
#pragma unroll 4
        for (int y = first; y < end; y++) {
            int cell = y * n + x;
            double below = now[cell + n];
            double value = 0.25 * (above + below + now[cell - 1] + now[cell + 1]);
            next[cell] = value;
            change = fmax(change, fabs(value - centre));
            above = centre;
            centre = below;
        }
    }
    change = reduce_block(change, [](double a, double b) { return fmax(a, b); });
    /* Doubles that are not negative are ordered as their bits are. */
    if (threadIdx.x == 0)
        atomicMax((long long *)largest, __double_as_longlong(change));
}

double heat_2d(int n, int steps, double *plate)
{
    double *now = upload(plate, n * n);
    double *next = duplicate(now, n * n);
    double *changes = device_zeros<double>(steps);
    dim3 grid(blocks_for(n), blocks_for(n - 2, ROWS_PER_BLOCK));
    double change = 0;
    for (int done = 0; done < steps; done++) {
        begin_kernels();
        step<<<grid, BLOCK>>>(n, now, next, &changes[done]);
        end_kernels();
        download(&change, &changes[done], 1);
        std::swap(now, next);
        if (change < HEAT_SETTLED)
            break;
    }
    download(plate, now, n * n);
    return change;
}
