// A short last loop shares the axis x with the one around it, so that a warp covers several cells.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

static int field[6][7][13][5], line[90][6];

int main(void)
{
    int last = 0;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: 'z' and 'v' share the axis x
    for (int x = 1; x < 6; x++)
        for (int y = 0; y < 7; y++)
            for (int z = y; z < 13; z++)
                for (int v = 0; v < 5; v++)
                    field[x][y][z][v] += x * 1000 + y * 100 + z * 7 + v;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: 'cell' and 'v' share the axis x
    for (int cell = 3; cell < 90; cell++)
        for (int v = 5; v >= 0; v--)
            if ((line[cell][v] = cell * 7 + v) % 11 == 0)
                last = cell * 10 + v;
    unsigned hash = 0;
    for (int i = 0; i < 6 * 7 * 13 * 5; i++)
        hash = hash * 31 + field[i / 455][i / 65 % 7][i / 5 % 13][i % 5] + line[i % 90][i % 6];
    printf("%u %d\n", hash, last);
}
