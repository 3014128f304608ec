/* The matrix product with tiles in shared memory and 4 x 4 results per thread in registers. */
#include "cuda_side.cuh"
#include "workloads.h"

constexpr int THREADS = 16; /* along each side of a block, and the depth of a tile */
constexpr int PER_THREAD = 4;
constexpr int TILE = THREADS * PER_THREAD;

__device__ float element_or_zero(int n, const float *matrix, int row, int column)
{
    return row < n && column < n ? matrix[row * n + column] : 0;
}

__global__ void multiply(int n, const float *__restrict__ a, const float *__restrict__ b,
                         float *__restrict__ c)
{
    __shared__ float a_tile[TILE][THREADS], b_tile[THREADS][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int x = threadIdx.x, y = threadIdx.y;
    float sum[PER_THREAD][PER_THREAD] = {};

    for (int depth = 0; depth < n; depth += THREADS) {
        for (int offset = 0; offset < TILE; offset += THREADS) {
            a_tile[offset + y][x] = element_or_zero(n, a, top + offset + y, depth + x);
            b_tile[y][offset + x] = element_or_zero(n, b, depth + y, left + offset + x);
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < THREADS; k++)
            for (int i = 0; i < PER_THREAD; i++)
                for (int j = 0; j < PER_THREAD; j++)
                    sum[i][j] += a_tile[i * THREADS + y][k] * b_tile[k][j * THREADS + x];
        __syncthreads();
    }
    for (int i = 0; i < PER_THREAD; i++)
        for (int j = 0; j < PER_THREAD; j++) {
            int row = top + i * THREADS + y, column = left + j * THREADS + x;
            if (row < n && column < n)
                c[row * n + column] = sum[i][j];
        }
}

void matrix_product(int n, const float *host_a, const float *host_b, float *host_c)
{
    float *a = upload(host_a, n * n);
    float *b = upload(host_b, n * n);
    float *c = device_array<float>(n * n);
    dim3 block(THREADS, THREADS), grid(blocks_for(n, TILE), blocks_for(n, TILE));
    begin_kernels();
    multiply<<<grid, block>>>(n, a, b, c);
    end_kernels();
    download(host_c, c, n * n);
}
