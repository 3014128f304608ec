// Fields behind a struct are swapped by a helper, and the host sets a strided wall.
// RUN: %agree --max-up=112000 --max-down=96000 %s
#include "Inputs/field.h"

enum {
    SIDE = 100
};

typedef struct {
    int width, height;
    double time, *now, *next;
} Grid;

static Grid *new_grid(int side)
{
    Grid *grid = malloc(sizeof *grid);
    *grid = (Grid){side, side, 0, calloc(N, sizeof(double)), calloc(N, sizeof(double))};
    if (!grid->now || !grid->next) {
        perror("calloc");
        exit(1);
    }
    return grid;
}

static void swap(double **left, double **right)
{
    double *spare = *left;
    *left = *right;
    *right = spare;
}

void set_walls(Grid *grid)
{
    for (int y = 0; y < grid->height; y++) {
        grid->now[y * grid->width] = grid->time;
        grid->now[y * grid->width + grid->width - 1] = grid->now[y * grid->width + grid->width - 2];
    }
}

void diffuse(Grid *grid)
{
#pragma gp offload
    for (int y = 0; y < grid->height; y++)
        for (int x = 1; x < grid->width - 1; x++)
            grid->next[y * grid->width + x] =
                (grid->now[y * grid->width + x - 1] + grid->now[y * grid->width + x + 1]) / 2;
    swap(&grid->now, &grid->next);
    grid->time += 1;
}

int main(void)
{
    Grid *grid = new_grid(SIDE);
    while (grid->time < STEPS) {
        set_walls(grid);
        diffuse(grid);
    }
    report(grid->now);
    free(grid->now);
    free(grid->next);
    free(grid);
}
