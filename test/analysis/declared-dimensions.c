// Extents that are only known at run time need one plan, with a short test that they fit the dimensions.
// RUN: %gpcc -fgp-info --emit-host %s 2>&1 >%t.i | FileCheck %s
// RUN: not grep '^.\{1000\}' %t.i
// RUN: %agree --exact %s
// RUN: %agree --exact --host-allowed %s -- overrun
#include <stdio.h>

static int change[3][9][9][9];
int extent[3] = {9, 9, 9};

int main(int argc, char **argv)
{
    extent[2] += 4 * (argc > 1);
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded: 'x' on z, 'y' on y, 'z' on x
    for (int x = 1; x <= extent[0] - 2; x++)
        // CHECK-NOT: loop offloaded
        for (int y = 1; y <= extent[1] - 2; y++)
            for (int z = 1; z <= extent[2] - 2; z++) {
                change[0][x][y][z] = change[0][x][y][z] * 3 + x + z;
                change[1][x][y][z] += change[0][x][y][z] + change[2][x - 1][y + 1][z];
            }
    for (int i = 0; i < 81; i++)
        printf("%d\n", change[1][i / 9][i % 9][1]);
}
