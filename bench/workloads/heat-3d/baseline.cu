/* 3-D heat. Each thread walks along z, keeping the cells behind it in registers. */
#include <utility>

#include "cuda_side.cuh"
#include "workloads.h"

constexpr int PLANES_PER_BLOCK = 8;

__global__ void step(int n, const double *__restrict__ now, double *__restrict__ next)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1)
        return;
    int first = 1 + blockIdx.z * PLANES_PER_BLOCK;
    int end = min(first + PLANES_PER_BLOCK, n - 1);
    int cell = (first * n + y) * n + x;
    double behind = now[cell - n * n], centre = now[cell];
#pragma unroll 4
    for (int z = first; z < end; z++, cell += n * n) {
        double ahead = now[cell + n * n];
        double around = now[cell - 1] + now[cell + 1] + now[cell - n] + now[cell + n] + behind + ahead;
        next[cell] = 0.4 * centre + 0.1 * around;
        behind = centre;
        centre = ahead;
    }
}

void heat_3d(int n, int steps, double *cube)
{
    double *now = upload(cube, n * n * n);
    double *next = duplicate(now, n * n * n);
    dim3 block(64, 4);
    dim3 grid(blocks_for(n, block.x), blocks_for(n, block.y), blocks_for(n - 2, PLANES_PER_BLOCK));
    begin_kernels();
    for (int done = 0; done < steps; done++) {
        step<<<grid, block>>>(n, now, next);
        std::swap(now, next);
    }
    end_kernels();
    download(cube, now, n * n * n);
}
