// A loop that only gathers goes on past a read out of range, and the program still stops with the error.
// RUN: %gpcc --emit-cuda %s | FileCheck --check-prefix=CUDA %s
// RUN: %agree --exact %s
// RUN: %gpcc -fgp-sim -DSTRAY=1000000 %s -o %t
// RUN: env GP_DEVICE=sim not %t 2>&1 | FileCheck %s
// CUDA: gp::gather(weight + {{.*}}, weight_bounds, &missed)
// CUDA: gp::report_miss(missed, status);
// CHECK: 'weight'
#include <stdio.h>

#ifndef STRAY
#define STRAY 0
#endif

static int neighbour[9][50], weight[50], total[50];

int main(void)
{
    for (int i = 0; i < 9 * 50; i++)
        weight[i % 50] = neighbour[i / 50][i % 50] = i * 7 % 50;
    neighbour[4][17] += STRAY;
#pragma gp offload
    for (int i = 0; i < 50; i++) {
        int sum = 0;
        for (int k = 0; k < 9; k++)
            sum += weight[neighbour[k][i]];
        total[i] = sum;
    }
    for (int i = 0; i < 50; i++)
        printf("%d\n", total[i]);
}
