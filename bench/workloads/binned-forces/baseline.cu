/* A warp for each bin and a thread for each slot, with its force in registers. */
#include <utility>

#include "cuda_side.cuh"
#include "workloads.h"

__global__ void advance(int side, const int *__restrict__ filled, const double3 *__restrict__ now,
                        double3 *__restrict__ next)
{
    int i = thread_index(), bin = i / BIN_ROOM;
    if (bin >= side * side * side || i % BIN_ROOM >= filled[bin])
        return;
    int own_x = bin % side, own_y = bin / side % side, own_z = bin / side / side;
    double3 own = now[i], force = {0, 0, 0};
    for (int z = max(own_z - 1, 0); z <= min(own_z + 1, side - 1); z++)
        for (int y = max(own_y - 1, 0); y <= min(own_y + 1, side - 1); y++)
            for (int x = max(own_x - 1, 0); x <= min(own_x + 1, side - 1); x++) {
                int other = (z * side + y) * side + x, count = filled[other];
                for (int j = 0; j < count; j++) {
                    double3 theirs = now[other * BIN_ROOM + j];
                    double3 gap = {own.x - theirs.x, own.y - theirs.y, own.z - theirs.z};
                    double square = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
                    if (square >= 1)
                        continue;
                    double push = (1 - square) * (1 - square);
                    force = {force.x + push * gap.x, force.y + push * gap.y, force.z + push * gap.z};
                }
            }
    next[i] = {own.x + FORCE_TIME_STEP * force.x, own.y + FORCE_TIME_STEP * force.y,
               own.z + FORCE_TIME_STEP * force.z};
}

void binned_forces(int side, int steps, const int *filled, double (*position)[3])
{
    int bins = side * side * side, slots = bins * BIN_ROOM;
    int *device_filled = upload(filled, bins);
    double3 *now = upload((double3 *)position, slots), *next = duplicate(now, slots);
    begin_kernels();
    for (int step = 0; step < steps; step++) {
        advance<<<blocks_for(slots), BLOCK>>>(side, device_filled, now, next);
        std::swap(now, next);
    }
    end_kernels();
    download((double3 *)position, now, slots);
}
