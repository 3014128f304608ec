// A loop that is large enough for a pipeline, but has nothing to copy, still leaves its output on the device.
// RUN: %gpcc -O2 -fgp-sim %s -o %t && env GP_DEVICE=sim GPCC_SIM_CHECKS=0 %t | FileCheck %s
// CHECK: 1 39999
#include <stdio.h>

enum { ROWS = 40000, COLUMNS = 128 };
static long table[ROWS][COLUMNS];

int main(void)
{
    for (int step = 0; step < 2; step++)
#pragma gp offload
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < COLUMNS; j++)
                table[i][j] = i * step;
    printf("%ld %ld\n", table[1][5], table[ROWS - 1][COLUMNS - 1]);
}
