/* A thread for each line. For the lines along x, each plane is transposed first, so that all accesses
 * coalesce. */
#include "cuda_side.cuh"
#include "workloads.h"

constexpr int TILE = 32;
constexpr int TILE_ROWS = 8;

__global__ void transpose_planes(int n, const double *__restrict__ from, double *__restrict__ to)
{
    __shared__ double tile[TILE][TILE + 1];
    int plane = blockIdx.z * n * n, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int row = threadIdx.y; row < TILE; row += TILE_ROWS)
        if (top + row < n && left + threadIdx.x < n)
            tile[row][threadIdx.x] = from[plane + (top + row) * n + left + threadIdx.x];
    __syncthreads();
    for (int row = threadIdx.y; row < TILE; row += TILE_ROWS)
        if (left + row < n && top + threadIdx.x < n)
            to[plane + (left + row) * n + top + threadIdx.x] = tile[threadIdx.x][row];
}

/* Lines go 'along' and lie side by side in x; 'across' leads to the next sheet of them. */
__global__ void solve(int n, int along, int across, const double *__restrict__ conductivity,
                      double *__restrict__ heat, double *__restrict__ upper)
{
    int line = thread_index();
    if (line >= n * n)
        return;
    int cell = line / n * across + line % n;
    double last_upper = 0, last_heat = 0;
#pragma unroll 4
    for (int i = 0; i < n; i++, cell += along) {
        double k = conductivity[cell];
        double pivot = 1 / (1 + 2 * k - k * last_upper);
        upper[cell] = last_upper = k * pivot;
        heat[cell] = last_heat = (heat[cell] + k * last_heat) * pivot;
    }
    cell -= 2 * along;
#pragma unroll 4
    for (int i = n - 2; i >= 0; i--, cell -= along)
        heat[cell] = last_heat = heat[cell] + upper[cell] * last_heat;
}

void line_solves(int n, int steps, const double *conductivity, double *heat)
{
    int cells = n * n * n;
    double *k = upload(conductivity, cells), *now = upload(heat, cells);
    double *turned_k = device_array<double>(cells), *turned = device_array<double>(cells);
    double *upper = device_array<double>(cells);
    dim3 tiles(blocks_for(n, TILE), blocks_for(n, TILE), n), tile(TILE, TILE_ROWS);
    begin_kernels();
    transpose_planes<<<tiles, tile>>>(n, k, turned_k);
    for (int step = 0; step < steps; step++) {
        transpose_planes<<<tiles, tile>>>(n, now, turned);
        solve<<<blocks_for(n * n), BLOCK>>>(n, n, n * n, turned_k, turned, upper);
        transpose_planes<<<tiles, tile>>>(n, turned, now);
        solve<<<blocks_for(n * n), BLOCK>>>(n, n, n * n, k, now, upper);
        solve<<<blocks_for(n * n), BLOCK>>>(n, n * n, n, k, now, upper);
    }
    end_kernels();
    download(heat, now, cells);
}
