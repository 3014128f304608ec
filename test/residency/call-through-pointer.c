// An integrator that is given its right-hand side as a pointer keeps its arrays on the device.
// RUN: %agree --max-up=81000 --max-down=81000 %s
#include "Inputs/field.h"

typedef void Slope(const double *, double *);

static void decay(const double *y, double *slope)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        slope[i] = i % 5 - y[i];
}

static void pinned(const double *y, double *slope)
{
    decay(y, slope);
    slope[0] = y[1];
}

static void integrate(Slope *find_slope, double *y)
{
    double *slope = malloc(N * sizeof *slope);
    (*find_slope)(y, slope);
#pragma gp offload
    for (int i = 0; i < N; i++)
        y[i] += slope[i] / 4;
    free(slope);
}

int main(void)
{
    double *y = calloc(N, sizeof *y);
    for (int step = 0; step < STEPS; step++) {
        integrate(decay, y);
        integrate(pinned, y);
    }
    report(y);
    free(y);
}
