// A shared sum that is not finite is worked out again in order.
// RUN: %agree --exact --host-allowed %s | FileCheck %s
// CHECK: 7 7
#include <stdio.h>

enum { ROWS = 1024, COLUMNS = 20 };
static double table[ROWS][COLUMNS], total[COLUMNS];

int main(void)
{
    for (int column = 0; column < COLUMNS; column++) {
        total[column] = 3;
        for (int row = 0; row < ROWS - 2; row++)
            table[row][column] = row % 2 ? -1e308 : 1e308;
        table[ROWS - 1][column] = 7;
    }
#pragma gp offload
    for (int column = 0; column < COLUMNS; column++)
        for (int row = 0; row < ROWS; row++)
            total[column] += table[row][column];
    printf("%g %g\n", total[0], total[COLUMNS - 1]);
}
