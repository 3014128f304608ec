/* V-cycles for Poisson's equation on a square. Each grid is a table of row pointers. */
#include <stdlib.h>

#include "workloads.h"

enum {
    MOST_LEVELS = 16
};

static double **new_grid(int n)
{
    double **grid = malloc(n * sizeof *grid);
    for (int y = 0; y < n; y++)
        grid[y] = calloc(n, sizeof **grid);
    return grid;
}

static void free_grid(int n, double **grid)
{
    for (int y = 0; y < n; y++)
        free(grid[y]);
    free(grid);
}

static void smooth(int n, double **source, double **from, double **to)
{
#pragma omp parallel for
#pragma gp offload
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            to[y][x] = 0.2 * (from[y][x] + from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1] +
                              source[y][x]);
}

static void find_residual(int n, double **source, double **field, double **residual)
{
#pragma omp parallel for
#pragma gp offload
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            residual[y][x] = source[y][x] + field[y - 1][x] + field[y + 1][x] + field[y][x - 1] +
                             field[y][x + 1] - 4 * field[y][x];
}

/* 'n' is the coarse grid's. */
static void coarsen(int n, double **fine, double **source, double **field)
{
#pragma omp parallel for
#pragma gp offload
    for (int y = 1; y < n - 1; y++) {
        double columns[2 * n - 1];
        for (int x = 1; x < 2 * n - 2; x++)
            columns[x] = fine[2 * y - 1][x] + 2 * fine[2 * y][x] + fine[2 * y + 1][x];
        for (int x = 1; x < n - 1; x++) {
            source[y][x] = 0.25 * (columns[2 * x - 1] + 2 * columns[2 * x] + columns[2 * x + 1]);
            field[y][x] = 0;
        }
    }
}

static void correct(int n, double **coarse, double **field)
{
#pragma omp parallel for
#pragma gp offload
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            field[y][x] += 0.25 * (coarse[y / 2][x / 2] + coarse[y / 2][(x + 1) / 2] +
                                   coarse[(y + 1) / 2][x / 2] + coarse[(y + 1) / 2][(x + 1) / 2]);
}

void multigrid(int n, int cycles, double **source, double **field)
{
    double **sources[MOST_LEVELS] = {source}, **fields[MOST_LEVELS] = {field}, **spares[MOST_LEVELS];
    int sides[MOST_LEVELS], levels = 0;
    for (int side = n; side >= 3; side = side / 2 + 1, levels++) {
        sides[levels] = side;
        spares[levels] = new_grid(side);
        if (levels > 0) {
            sources[levels] = new_grid(side);
            fields[levels] = new_grid(side);
        }
    }
    for (int cycle = 0; cycle < cycles; cycle++) {
        for (int l = 0; l < levels - 1; l++) {
            smooth(sides[l], sources[l], fields[l], spares[l]);
            smooth(sides[l], sources[l], spares[l], fields[l]);
            find_residual(sides[l], sources[l], fields[l], spares[l]);
            coarsen(sides[l + 1], spares[l], sources[l + 1], fields[l + 1]);
        }
        for (int l = levels - 1; l >= 0; l--) {
            if (l < levels - 1)
                correct(sides[l], fields[l + 1], fields[l]);
            smooth(sides[l], sources[l], fields[l], spares[l]);
            smooth(sides[l], sources[l], spares[l], fields[l]);
        }
    }
    for (int l = 0; l < levels; l++) {
        free_grid(sides[l], spares[l]);
        if (l > 0) {
            free_grid(sides[l], sources[l]);
            free_grid(sides[l], fields[l]);
        }
    }
}
