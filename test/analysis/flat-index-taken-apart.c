// The quotient and the remainder of a flat index tell iterations apart, with no trial and no atomics.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

static int cells[40 * 40], diagonals[40];

static void update(int rows, int across, int pitch)
{
    // CHECK-NOT: {{trial|atomically}}
#pragma gp offload
    for (int t = 0; t < rows * across; t++)
        cells[(1 + t / across) * pitch + t % across] += t + cells[t % across];
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded
    for (int t = 0; t < rows * across; t++)
        // CHECK: updates of 'diagonals'
        diagonals[t / across + t % across] += t;
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 40 * 40; i++)
        cells[i] = i % 13;
    update(17, 20 + argc, 30 + argc);
    for (int i = 0; i < 40; i++)
        printf("%d %d\n", cells[i * 17], diagonals[i]);
}
