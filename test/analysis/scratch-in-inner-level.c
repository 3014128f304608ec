// Work space that outlives the loop does not keep threads from sharing out the inner levels.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

double u[7][9][12], change[7][9][12], flux[12];

void sweep(int planes, int rows, int columns, int first)
{
#pragma gp offload
    // CHECK: 'k' on y, 'j' on x
    for (int k = 0; k < planes; k++)
        for (int j = 0; j < rows; j++) {
            for (int i = 0; i < columns; i++)
                flux[i] = u[k][j][i] * i;
            for (int i = first; i < columns - 1; i++)
                change[k][j][i] += flux[i + 1] - flux[i - 1];
        }
}

int main(void)
{
    for (int i = 0; i < 7 * 9 * 12; i++)
        u[i / 108][i / 12 % 9][i % 12] = i * i % 31;
    for (int rows = 9; rows >= 0; rows -= 3) {
        sweep(7, rows, rows + 3, 1);
        for (int i = 0; i < 12; i++)
            printf("%g %g\n", flux[i], change[i % 7][i % 9][i]);
    }
}
