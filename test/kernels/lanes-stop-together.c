// When one lane stops, the others do not go on with the subscripts that it has left unset.
// RUN: %gpcc --emit-cuda %s | FileCheck %s
// RUN: %agree --exact --host-allowed --status 3 %s
// CHECK: if (!gp::all_arrive(
#include <stdio.h>
#include <stdlib.h>

static int keys[9][64], out[9][64];

int main(void)
{
    for (int i = 0; i < 9 * 64; i++)
        keys[i / 64][i % 64] = i == 300 ? -1 : i * 7;
    puts("before");
#pragma gp offload
    for (int row = 0; row < 9; row++) {
        int place[64];
        for (int c = 0; c < 64; c++) {
            if (keys[row][c] < 0)
                exit(3);
            place[c] = keys[row][c] % 64;
        }
        for (int c = 0; c < 64; c++)
            out[row][c] = place[place[63 - c]];
    }
    printf("%d\n", out[8][5]);
}
