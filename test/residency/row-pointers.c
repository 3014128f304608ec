// Rows allocated one by one stay on the device while the host probes one of them.
// RUN: %agree --max-up=83000 --max-down=1000 %s
#include "Inputs/field.h"

enum {
    SIDE = 100
};

int main(void)
{
    double **rows = malloc(SIDE * sizeof *rows);
    for (int y = 0; y < SIDE; y++)
        rows[y] = calloc(SIDE, sizeof **rows);
    for (int step = 0; step < STEPS; step++) {
#pragma gp offload
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                rows[y][x] += x + y;
        rows[step][3] = 0;
        printf("%g\n", rows[50][step]);
    }
    for (int y = 0; y < SIDE; y++)
        free(rows[y]);
    free(rows);
}
