/* From 12 to 27 particles at random places in each bin. */
#include "harness.h"
#include "workloads.h"

static long side, bins;
static int *filled;
static double (*position)[3];

void prepare_workload(long size)
{
    side = size;
    bins = side * side * side;
    filled = host_array(bins, sizeof *filled);
    position = (double(*)[3])random_doubles(3 * bins * BIN_ROOM);
    for (long bin = 0; bin < bins; bin++) {
        const long corner[3] = {bin % side, bin / side % side, bin / (side * side)};
        filled[bin] = 12 + (int)(scramble(bin) % 16);
        for (long slot = bin * BIN_ROOM; slot < (bin + 1) * BIN_ROOM; slot++)
            for (int d = 0; d < 3; d++)
                position[slot][d] += (double)corner[d];
    }
}

void run_workload(int steps)
{
    binned_forces(side, steps, filled, position);
}

void check_workload(void)
{
    check_doubles(*position, 3 * bins * BIN_ROOM);
}
