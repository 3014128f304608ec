// Sums scattered into the half of an array that is not read stay on the device, as atomics.
// RUN: %agree %s
#include <stdio.h>
#define CELLS 6007
static long water[2][CELLS];
static int drains[CELLS][3];

int main(void)
{
    for (int c = 0; c < CELLS; c++) {
        water[0][c] = 3000 + c % 11;
        for (int d = 0; d < 3; d++)
            drains[c][d] = (c / 16 * 37 + d * d * 5) % CELLS;
    }
    int old = 0;
    for (int step = 0; step < 5; step++, old = 1 - old) {
        for (int c = 0; c < CELLS; c++)
            water[1 - old][c] = 100;
#pragma gp offload
        for (int c = 0; c < CELLS; c++)
            for (int d = 0; d < 3; d++)
                water[1 - old][drains[c][d]] += water[old][c] / 3;
    }
    long total = 0;
    for (int c = 0; c < CELLS; c++)
        total += water[old][c] * (c % 13 + 1);
    printf("%ld\n", total);
    return 0;
}
