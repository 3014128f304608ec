// Iterations beyond the edge of a tile run on zeros, and their errors do not count.
// RUN: %agree -fgp-info %s 2>&1 | FileCheck %s
// CHECK: pass through shared memory
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { N = 300 };
static double x[N], shift[N], energy[N];

int main(void)
{
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < N; i++)
            x[i] = round == 1 && i == 40 ? -1 : 1 + i;
#pragma gp offload
        for (int i = 0; i < N; i++) {
            double own = x[i], sum = 0;
            for (int j = 0; j < N; j++)
                sum += log(own * x[j] + shift[j]);
            energy[i] = sum;
        }
        printf("%d %d\n", errno, energy[7] > 0);
    }
}
