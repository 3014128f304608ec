/* A five-point stencil in a function of its own, with a convergence test after every step. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "workloads.h"

static double step(int n, const double *now, double *next)
{
    double largest = 0;
#pragma omp parallel for reduction(max : largest)
#pragma gp offload
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++) {
            int cell = y * n + x;
            next[cell] = 0.25 * (now[cell - n] + now[cell + n] + now[cell - 1] + now[cell + 1]);
            double change = fabs(next[cell] - now[cell]);
            if (change > largest)
                largest = change;
        }
    return largest;
}

double heat_2d(int n, int steps, double *plate)
{
    double *scratch = malloc(n * n * sizeof *scratch);
#pragma omp parallel for
#pragma gp offload
    for (int cell = 0; cell < n * n; cell++)
        scratch[cell] = plate[cell];

    double *now = plate, *next = scratch, change = 0;
    for (int done = 0; done < steps; done++) {
        change = step(n, now, next);
        double *spare = now;
        now = next;
        next = spare;
        if (change < HEAT_SETTLED)
            break;
    }
    if (now != plate)
        memcpy(plate, now, n * n * sizeof *plate);
    free(scratch);
    return change;
}
