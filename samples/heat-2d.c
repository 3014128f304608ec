/* Heat spreads through a square plate from its hot top edge, until it settles or the steps run out.
   Both grids stay on the GPU through the time loop; only the largest change comes back each step.
   Usage: heat-2d [SIZE [STEPS]] */
#include <math.h>

#include "sample.h"

#define HOT 100.0
#define SETTLED 1e-4

/* Returns the largest change of any cell. */
static double step(int n, const double *now, double *next)
{
    double change = 0;
#pragma gp offload
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++) {
            int cell = y * n + x;
            next[cell] = 0.25 * (now[cell - n] + now[cell + n] + now[cell - 1] + now[cell + 1]);
            change = fmax(change, fabs(next[cell] - now[cell]));
        }
    return change;
}

int main(int argc, char **argv)
{
    int n = number_argument(argc, argv, 1, "SIZE", 2048, 3, 46000);
    int most_steps = number_argument(argc, argv, 2, "STEPS", 500, 1, 100000000);
    double *now = allocate(n * n, sizeof *now);
    double *next = allocate(n * n, sizeof *next);
    for (int x = 0; x < n; x++)
        now[x] = next[x] = HOT;

    double start = seconds();
    double change = HOT;
    int steps = 0;
    while (steps < most_steps && change > SETTLED) {
        change = step(n, now, next);
        double *spare = now;
        now = next;
        next = spare;
        steps++;
    }
    report_time(start);

    double sum = 0;
    for (int cell = 0; cell < n * n; cell++)
        sum += now[cell];
    printf("%d steps, last change %.8e, mean temperature %.8e\n", steps, change, sum / n / n);
    free(now);
    free(next);
    return 0;
}
