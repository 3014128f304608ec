// A recursive cycle keeps the finest level on the device, and the host solves the coarsest.
// RUN: %agree --max-up=110000 --max-down=610000 %s
#include "Inputs/field.h"

static void cycle(int size, double fine[size])
{
    if (size < 200) {
        for (int i = 1; i < size; i++)
            fine[i] += fine[i - 1] / 4;
        return;
    }
    double coarse[size / 4];
#pragma gp offload
    for (int i = 0; i < size / 4; i++)
        coarse[i] = fine[4 * i] / 2 + 1;
    cycle(size / 4, coarse);
#pragma gp offload
    for (int i = 0; i < size / 4 * 4; i++)
        fine[i] = fine[i] / 2 + coarse[i / 4];
}

int main(void)
{
    double *field = calloc(N, sizeof *field);
    for (int step = 0; step < STEPS; step++)
        cycle(N, field);
    report(field);
    free(field);
}
