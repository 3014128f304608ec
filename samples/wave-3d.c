/* A pulse rings in a box. Between steps, ordinary host code drives a source, reads a probe and now and then
   sums a plane. The three grids stay on the GPU, and only the cells that the host touches move.
   Usage: wave-3d [SIDE [STEPS]] */
#include <math.h>

#include "sample.h"

#define COURANT_SQUARED 0.25 /* stable up to 1/3 */
#define PULSE_STEPS 30
#define REPORT_EVERY 20

static void advance(int n, const double *before, const double *now, double *next)
{
#pragma gp offload
    for (int z = 1; z < n - 1; z++)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) {
                int cell = (z * n + y) * n + x;
                double around = now[cell - 1] + now[cell + 1] + now[cell - n] + now[cell + n] +
                                now[cell - n * n] + now[cell + n * n];
                next[cell] = 2 * now[cell] - before[cell] + COURANT_SQUARED * (around - 6 * now[cell]);
            }
}

static double plane_intensity(int n, const double *field, int z)
{
    double sum = 0;
    for (int cell = z * n * n; cell < (z + 1) * n * n; cell++)
        sum += field[cell] * field[cell];
    return sum;
}

int main(int argc, char **argv)
{
    int n = number_argument(argc, argv, 1, "SIDE", 192, 8, 1280);
    int steps = number_argument(argc, argv, 2, "STEPS", 200, 1, 100000000);
    double *before = allocate(n * n * n, sizeof *before);
    double *now = allocate(n * n * n, sizeof *now);
    double *next = allocate(n * n * n, sizeof *next);
    int source = n / 2 * (n * n + n + 1);
    int probe = source + n / 4;
    double loudest = 0;

    double start = seconds();
    for (int step = 1; step <= steps; step++) {
        if (step < PULSE_STEPS)
            now[source] += sin(2 * M_PI * step / PULSE_STEPS);
        advance(n, before, now, next);
        double *spare = before;
        before = now;
        now = next;
        next = spare;
        loudest = fmax(loudest, fabs(now[probe]));
        if (step % REPORT_EVERY == 0)
            printf("step %4d: probe %+.8e, middle plane %.8e\n", step, now[probe],
                   plane_intensity(n, now, n / 2));
    }
    report_time(start);

    printf("loudest at the probe %.8e\n", loudest);
    free(before);
    free(now);
    free(next);
    return 0;
}
