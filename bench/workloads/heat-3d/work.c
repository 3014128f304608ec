/* A seven-point stencil over two grids that swap. */
#include <stdlib.h>
#include <string.h>

#include "workloads.h"

void heat_3d(int n, int steps, double *cube)
{
    double *scratch = malloc(n * n * n * sizeof *scratch);
#pragma omp parallel for
#pragma gp offload
    for (int cell = 0; cell < n * n * n; cell++)
        scratch[cell] = cube[cell];

    double *now = cube, *next = scratch;
    for (int done = 0; done < steps; done++) {
#pragma omp parallel for
#pragma gp offload
        for (int z = 1; z < n - 1; z++)
            for (int y = 1; y < n - 1; y++)
                for (int x = 1; x < n - 1; x++) {
                    int cell = (z * n + y) * n + x;
                    double around = now[cell - 1] + now[cell + 1] + now[cell - n] + now[cell + n] +
                                    now[cell - n * n] + now[cell + n * n];
                    next[cell] = 0.4 * now[cell] + 0.1 * around;
                }
        double *spare = now;
        now = next;
        next = spare;
    }
    if (now != cube)
        memcpy(cube, now, n * n * n * sizeof *cube);
    free(scratch);
}
