// 'memcpy' and 'memset' between arrays that are on the device are done there.
// RUN: %agree --max-up=330000 --max-down=250000 %s
#include "Inputs/field.h"

typedef struct {
    double *now, *before;
    size_t size;
} Grid;

static void keep(Grid *grid)
{
    memcpy(grid->before, grid->now, grid->size);
}

int main(void)
{
    static double sums[N];
    Grid grid = {calloc(N, sizeof(double)), calloc(N, sizeof(double)), N * sizeof(double)};
    for (int step = 0; step < STEPS; step++) {
        memset(sums, 0, sizeof sums);
        sums[step] = 5;
        grid.now[0] = step;
        keep(&grid);
#pragma gp offload
        for (int i = 1; i < N - 1; i++) {
            sums[i] += grid.before[i - 1] + grid.before[i + 1];
            grid.now[i] = sums[i] / 2 + i % 3;
        }
        printf("%g\n", grid.before[step]);
    }
    report(grid.now);
    free(grid.now);
    free(grid.before);
}
