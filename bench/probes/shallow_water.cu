/* The three loops of shallow_water.c as kernels, followed by the rest of that program. */
#include "../harness/cuda_side.cuh"
#include "shallow_water.h"

__global__ void accelerate(Basin basin)
{
    int n = basin.n, cell = thread_index();
    if (cell >= n * n)
        return;
    const double *surface = basin.surface;
    double *east = basin.east, *north = basin.north;
    if (cell % n > 0)
        east[cell] = DAMPING * east[cell] - GRAVITY * TIME_STEP * (surface[cell] - surface[cell - 1]);
    if (cell / n > 0)
        north[cell] = DAMPING * north[cell] - GRAVITY * TIME_STEP * (surface[cell] - surface[cell - n]);
}

__global__ void flow(Basin basin)
{
    int n = basin.n, cell = thread_index();
    if (cell >= n * n)
        return;
    double outflow = -basin.depth[cell] * (basin.east[cell] + basin.north[cell]);
    if (cell % n < n - 1)
        outflow += basin.depth[cell + 1] * basin.east[cell + 1];
    if (cell / n < n - 1)
        outflow += basin.depth[cell + n] * basin.north[cell + n];
    basin.surface[cell] -= TIME_STEP * outflow;
}

__global__ void energy(Basin basin, double *total)
{
    double sum = 0;
    for (int cell = thread_index(); cell < basin.n * basin.n; cell += thread_count()) {
        double speed = hypot(basin.east[cell], basin.north[cell]);
        double height = basin.surface[cell];
        sum += 0.5 * (basin.depth[cell] * speed * speed + GRAVITY * height * height);
    }
    add_to_total(total, sum);
}

static double advance(const Basin *host, int steps)
{
    int cells = host->n * host->n;
    static const Basin basin = {host->n, upload(host->depth, cells), upload(host->surface, cells),
                                upload(host->east, cells), upload(host->north, cells)};
    static double *const total = device_array<double>(1);
    for (int step = 0; step < steps; step++) {
        accelerate<<<blocks_for(cells), BLOCK>>>(basin);
        flow<<<blocks_for(cells), BLOCK>>>(basin);
    }
    check(cudaMemset(total, 0, sizeof *total));
    energy<<<resident_blocks(), BLOCK>>>(basin, total);
    check(cudaGetLastError());
    download(host->surface, basin.surface, cells);
    double sum;
    download(&sum, total, 1);
    return sum;
}

#include "shallow_water.c"
