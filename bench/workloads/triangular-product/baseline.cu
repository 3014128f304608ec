/* Tiles in shared memory and 4 x 4 results per thread in registers. Blocks above the diagonal leave at once.
 */
#include "cuda_side.cuh"
#include "workloads.h"

constexpr int THREADS = 16; /* along each side of a block, and the depth of a tile */
constexpr int PER_THREAD = 4;
constexpr int TILE = THREADS * PER_THREAD;

__device__ void load_rows(int n, const double *traits, int first, int depth, double (*tile)[THREADS + 1])
{
    int k = depth + threadIdx.x;
    for (int row = threadIdx.y; row < TILE; row += THREADS)
        tile[row][threadIdx.x] = first + row < n && k < n ? traits[(first + row) * n + k] : 0;
}

__global__ void update(int n, const double *__restrict__ traits, double *__restrict__ likeness)
{
    __shared__ double ours[TILE][THREADS + 1], theirs[TILE][THREADS + 1];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    if (left > top)
        return;
    double sum[PER_THREAD][PER_THREAD] = {};
    for (int depth = 0; depth < n; depth += THREADS) {
        load_rows(n, traits, top, depth, ours);
        load_rows(n, traits, left, depth, theirs);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < THREADS; k++)
            for (int i = 0; i < PER_THREAD; i++)
                for (int j = 0; j < PER_THREAD; j++)
                    sum[i][j] += ours[i * THREADS + threadIdx.y][k] * theirs[j * THREADS + threadIdx.x][k];
        __syncthreads();
    }
    for (int i = 0; i < PER_THREAD; i++)
        for (int j = 0; j < PER_THREAD; j++) {
            int row = top + i * THREADS + threadIdx.y, column = left + j * THREADS + threadIdx.x;
            if (row < n && column <= row)
                likeness[row * n + column] = likeness[row * n + column] * FADING + sum[i][j];
        }
}

void triangular_product(int n, const double *host_traits, double *host_likeness)
{
    double *traits = upload(host_traits, n * n);
    double *likeness = upload(host_likeness, n * n);
    dim3 block(THREADS, THREADS), grid(blocks_for(n, TILE), blocks_for(n, TILE));
    begin_kernels();
    update<<<grid, block>>>(n, traits, likeness);
    end_kernels();
    download(host_likeness, likeness, n * n);
}
