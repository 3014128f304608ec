/* Very many steps over a short rod: launching costs more than computing. */
#include <stdlib.h>
#include <string.h>

#include "workloads.h"

void small_steps(int n, int steps, double *rod)
{
    double *scratch = malloc(n * sizeof *scratch);
    memcpy(scratch, rod, n * sizeof *rod);
    double *now = rod, *next = scratch;
    for (int done = 0; done < steps; done++) {
#pragma omp parallel for
#pragma gp offload
        for (int i = 1; i < n - 1; i++)
            next[i] = now[i] + 0.2 * (now[i - 1] - 2 * now[i] + now[i + 1]);
        double *spare = now;
        now = next;
        next = spare;
    }
    if (now != rod)
        memcpy(rod, now, n * sizeof *rod);
    free(scratch);
}
