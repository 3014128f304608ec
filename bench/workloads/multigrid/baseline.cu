/* The grids are plain arrays on the device, with a thread for each cell. */
#include <cstring>
#include <vector>

#include "cuda_side.cuh"
#include "workloads.h"

constexpr int WIDTH = 64;
constexpr int HEIGHT = 4;

struct Level {
    int n;
    double *source, *field, *spare;
    dim3 grid;
};

/* Returns false for a thread outside the interior. */
__device__ bool find_cell(int n, int &y, int &x)
{
    y = blockIdx.y * HEIGHT + threadIdx.y;
    x = blockIdx.x * WIDTH + threadIdx.x;
    return y > 0 && y < n - 1 && x > 0 && x < n - 1;
}

__global__ void smooth(int n, const double *__restrict__ source, const double *__restrict__ from,
                       double *__restrict__ to)
{
    int y, x;
    if (!find_cell(n, y, x))
        return;
    int at = y * n + x;
    to[at] = 0.2 * (from[at] + from[at - n] + from[at + n] + from[at - 1] + from[at + 1] + source[at]);
}

__global__ void find_residual(int n, const double *__restrict__ source, const double *__restrict__ field,
                              double *__restrict__ residual)
{
    int y, x;
    if (!find_cell(n, y, x))
        return;
    int at = y * n + x;
    residual[at] = source[at] + field[at - n] + field[at + n] + field[at - 1] + field[at + 1] - 4 * field[at];
}

__global__ void coarsen(int n, const double *__restrict__ fine, double *__restrict__ source,
                        double *__restrict__ field)
{
    int y, x, pitch = 2 * n - 1;
    if (!find_cell(n, y, x))
        return;
    auto column = [=](int at) { return fine[at - pitch] + 2 * fine[at] + fine[at + pitch]; };
    int centre = 2 * y * pitch + 2 * x;
    source[y * n + x] = 0.25 * (column(centre - 1) + 2 * column(centre) + column(centre + 1));
    field[y * n + x] = 0;
}

__global__ void correct(int n, const double *__restrict__ coarse, double *__restrict__ field)
{
    int y, x, pitch = n / 2 + 1;
    if (!find_cell(n, y, x))
        return;
    const double *above = coarse + y / 2 * pitch, *below = coarse + (y + 1) / 2 * pitch;
    field[y * n + x] += 0.25 * (above[x / 2] + above[(x + 1) / 2] + below[x / 2] + below[(x + 1) / 2]);
}

static double *upload_rows(int n, double **rows, std::vector<double> &flat)
{
    for (int y = 0; y < n; y++)
        memcpy(&flat[y * n], rows[y], n * sizeof **rows);
    return upload(flat.data(), flat.size());
}

void multigrid(int n, int cycles, double **source, double **field)
{
    std::vector<double> flat(n * n);
    std::vector<Level> levels;
    for (int side = n; side >= 3; side = side / 2 + 1) {
        int cells = side * side;
        levels.push_back({side, side == n ? upload_rows(n, source, flat) : device_zeros<double>(cells),
                          side == n ? upload_rows(n, field, flat) : device_zeros<double>(cells),
                          device_zeros<double>(cells),
                          dim3(blocks_for(side, WIDTH), blocks_for(side, HEIGHT))});
    }
    dim3 block(WIDTH, HEIGHT);
    auto smooth_twice = [&](const Level &level) {
        smooth<<<level.grid, block>>>(level.n, level.source, level.field, level.spare);
        smooth<<<level.grid, block>>>(level.n, level.source, level.spare, level.field);
    };
    int last = levels.size() - 1;
    begin_kernels();
    for (int cycle = 0; cycle < cycles; cycle++) {
        for (int l = 0; l < last; l++) {
            const Level &fine = levels[l], &coarse = levels[l + 1];
            smooth_twice(fine);
            find_residual<<<fine.grid, block>>>(fine.n, fine.source, fine.field, fine.spare);
            coarsen<<<coarse.grid, block>>>(coarse.n, fine.spare, coarse.source, coarse.field);
        }
        for (int l = last; l >= 0; l--) {
            if (l < last)
                correct<<<levels[l].grid, block>>>(levels[l].n, levels[l + 1].field, levels[l].field);
            smooth_twice(levels[l]);
        }
    }
    end_kernels();
    download(flat.data(), levels[0].field, flat.size());
    for (int y = 0; y < n; y++)
        memcpy(field[y], &flat[y * n], n * sizeof **field);
}
