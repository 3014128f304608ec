// The lanes of an iteration share out its trial too, and that still finds a value left by an earlier iteration.
// RUN: %gpcc --emit-cuda %s | FileCheck %s
// RUN: %agree --exact %s
// RUN: %agree --exact --host-allowed %s -- stale
// CHECK: void main_line_{{[0-9]+}}_trial(
// CHECK-NOT: __global__
// CHECK: gp::all_arrive
#include <stdio.h>

static int data[7][100], order[100];

int main(int argc, char **argv)
{
    int work[100] = {0};
    for (int i = 0; i < 7 * 100; i++)
        data[i / 100][i % 100] = i % 19, order[i % 100] = i * 7 % 100 / (argc > 1 ? 1 : 2);
    const int filled = 50 + (argc > 1) * 5;
#pragma gp offload
    for (int row = 0; row < 7; row++) {
        for (int c = 0; c < filled + 7 * (6 - row); c++)
            work[c] = data[row][c];
        for (int c = 0; c < 100; c++)
            data[row][c] += work[order[c]];
    }
    for (int i = 0; i < 100; i++)
        printf("%d\n", data[i % 7][i]);
}
