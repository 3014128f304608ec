/* Soft spheres that push each other apart. They move too little to change bins. */
#include <stdlib.h>

#include "workloads.h"

void binned_forces(int side, int steps, const int *filled, double (*position)[3])
{
    int bins = side * side * side;
    double(*force)[3] = calloc(bins * BIN_ROOM, sizeof *force);
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for
#pragma gp offload
        for (int bin = 0; bin < bins; bin++)
            for (int near = 0; near < 27; near++) {
                int x = bin % side + near % 3 - 1, y = bin / side % side + near / 3 % 3 - 1;
                int z = bin / side / side + near / 9 - 1;
                if (x < 0 || x >= side || y < 0 || y >= side || z < 0 || z >= side)
                    continue;
                int other = (z * side + y) * side + x;
                for (int i = bin * BIN_ROOM; i < bin * BIN_ROOM + filled[bin]; i++)
                    for (int j = other * BIN_ROOM; j < other * BIN_ROOM + filled[other]; j++) {
                        double gap[3], square = 0;
                        for (int d = 0; d < 3; d++) {
                            gap[d] = position[i][d] - position[j][d];
                            square += gap[d] * gap[d];
                        }
                        if (square < 1)
                            for (int d = 0; d < 3; d++)
                                force[i][d] += (1 - square) * (1 - square) * gap[d];
                    }
            }
#pragma omp parallel for
#pragma gp offload
        for (int i = 0; i < bins * BIN_ROOM; i++)
            for (int d = 0; d < 3; d++) {
                position[i][d] += FORCE_TIME_STEP * force[i][d];
                force[i][d] = 0;
            }
    }
    free(force);
}
