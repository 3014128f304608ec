/* 3-D stencils on flat arrays: a column-major index macro with negative lower bounds,
   and a linear index held in a temporary with clamped neighbours. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

#define GHOST 2
#define AT(i, j, k) (((i) + GHOST) + (nx + 2 * GHOST) * (((j) + GHOST) + (ny + 2 * GHOST) * ((k) + GHOST)))
#define SECOND(f, di, dj, dk) (f[AT(i - di, j - dj, k - dk)] + f[AT(i + di, j + dj, k + dk)] - 2 * f[AT(i, j, k)])

static void diffuse(int nx, int ny, int nz, const double *in, double *out)
{
#pragma gp offload
    for (int k = -1; k <= nz; k++)
        for (int j = -1; j <= ny; j++)
            for (int i = -1; i <= nx; i++)
                out[AT(i, j, k)] = in[AT(i, j, k)] + 0.1 * SECOND(in, 1, 0, 0)
                                 + 0.07 * SECOND(in, 0, 1, 0) + 0.05 * SECOND(in, 0, 0, 1);
}

static void upwind(int sx, int sy, int sz, const double *in, double *out)
{
#pragma gp offload
    for (int k = 0; k < sz; k++)
        for (int j = 0; j < sy; j++) {
            const int row = (k * sy + j) * sx;
            for (int i = 0; i < sx; i++) {
                const int at = row + i;
                int left = i > 0 ? at - 1 : at;
                int above = k + 1 < sz ? at + sx * sy : at;
                out[at] = 0.5 * in[at] + 0.3 * in[left] + 0.2 * in[above];
            }
        }
}

int main(void)
{
    int nx = 27, ny = 19, nz = 13;
    int total = AT(nx + 1, ny + 1, nz + 1) + 1;
    double *u = malloc(total * sizeof *u), *v = malloc(total * sizeof *v);
    double su = 0, sv = 0;

    for (int p = 0; p < total; p++) {
        u[p] = 1.0 + (p * 7 % 23) / 23.0;
        v[p] = 5.0;
    }
    diffuse(nx, ny, nz, u, v);
    upwind(nx + 2 * GHOST, ny + 2 * GHOST, nz + 2 * GHOST, v, u);
    for (int p = 0; p < total; p++) {
        su += u[p] * (p % 97 + 1);
        sv += v[p] * (p % 97 + 1);
    }
    printf("diffused %.10e\nadvected %.10e\n", sv, su);
    free(u);
    free(v);
    return 0;
}
