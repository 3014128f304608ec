/* Implicit diffusion, one direction at a time: a tridiagonal system along each line of a cube. */
#include "workloads.h"

static void solve_line(int n, int stride, const double *conductivity, double *heat)
{
    double upper[LONGEST_LINE];
    double last_upper = 0, last_heat = 0;
    for (int i = 0; i < n; i++) {
        double k = conductivity[i * stride];
        double pivot = 1 / (1 + 2 * k - k * last_upper);
        upper[i] = last_upper = k * pivot;
        heat[i * stride] = last_heat = (heat[i * stride] + k * last_heat) * pivot;
    }
    for (int i = n - 2; i >= 0; i--)
        heat[i * stride] = last_heat = heat[i * stride] + upper[i] * last_heat;
}

void line_solves(int n, int steps, const double *conductivity, double *heat)
{
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for
#pragma gp offload
        for (int z = 0; z < n; z++)
            for (int y = 0; y < n; y++)
                solve_line(n, 1, conductivity + (z * n + y) * n, heat + (z * n + y) * n);
#pragma omp parallel for
#pragma gp offload
        for (int z = 0; z < n; z++)
            for (int x = 0; x < n; x++)
                solve_line(n, n, conductivity + z * n * n + x, heat + z * n * n + x);
#pragma omp parallel for
#pragma gp offload
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++)
                solve_line(n, n * n, conductivity + y * n + x, heat + y * n + x);
    }
}
