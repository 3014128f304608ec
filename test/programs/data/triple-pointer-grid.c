/* double *** grids with one allocation per line, each level shifted so that index -1 is a ghost cell. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

static double ***new_grid(int nz, int ny, int nx)
{
    double ***g = (double ***)malloc((nz + 2) * sizeof *g) + 1;
    for (int k = -1; k <= nz; k++) {
        g[k] = (double **)malloc((ny + 2) * sizeof **g) + 1;
        for (int j = -1; j <= ny; j++)
            g[k][j] = (double *)calloc(nx + 2, sizeof ***g) + 1;
    }
    return g;
}

static void drop_grid(double ***g, int nz, int ny)
{
    for (int k = -1; k <= nz; k++) {
        for (int j = -1; j <= ny; j++)
            free(g[k][j] - 1);
        free(g[k] - 1);
    }
    free(g - 1);
}

static void blur(double ***out, double ***in, int nz, int ny, int nx, double w[2])
{
    int i, j, k;
#pragma gp offload
    for (k = 0; k < nz; k++)
        for (j = 0; j < ny; j++)
            for (i = 0; i < nx; i++)
                out[k][j][i] = w[0] * in[k][j][i]
                             + w[1] * (in[k - 1][j][i] + in[k + 1][j][i] + in[k][j - 1][i]
                                       + in[k][j + 1][i] + in[k][j][i - 1] + in[k][j][i + 1]);
}

int main(void)
{
    const int nz = 13, ny = 17, nx = 21;
    double ***u = new_grid(nz, ny, nx), ***v = new_grid(nz, ny, nx), w[2] = {0.4, 0.1}, sum = 0;

    for (int k = -1; k <= nz; k++)
        for (int j = -1; j <= ny; j++)
            for (int i = -1; i <= nx; i++)
                u[k][j][i] = 1.0 + (20 + i + 3 * j + 7 * k) % 13;
    blur(v, u, nz, ny, nx, w);
    blur(u, v, nz, ny, nx, w);
    for (int k = -1; k <= nz; k++)
        for (int j = -1; j <= ny; j++)
            for (int i = -1; i <= nx; i++)
                sum += u[k][j][i] * (20 + i + 5 * j + 11 * k);
    printf("grid %.10e\ncentre %.10e\n", sum, u[6][8][10]);
    drop_grid(u, nz, ny);
    drop_grid(v, nz, ny);
    return 0;
}
