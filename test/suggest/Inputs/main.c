#include "plate.h"

#include <stdio.h>
#include <stdlib.h>

static void warm_edge(double *heat, int side)
{
    for (int row = 0; row < side; row++)
        heat[row * side] = 100;
}

int main(void)
{
    Plate plate = {SIDE, calloc(SIDE * SIDE, sizeof(double)), calloc(SIDE * SIDE, sizeof(double))};
    unsigned state = 1;
    for (int step = 0; step < 12; step++) {
        warm_edge(plate.heat, plate.side);
        relax(&plate);
        printf("%a\n", plate.heat[SIDE + 2]);
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        state = state * state + 3;
    printf("%u\n", state);
}
