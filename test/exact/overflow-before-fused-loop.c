// A loop that reads a sum on the device never works with one that overflowed only because it was regrouped.
// RUN: %agree --host-allowed %s 2>/dev/null
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: reads the reduced 'sum' on the device
#include <stdio.h>

enum { N = 4096 };
static double term[N], level[N];

int main(void)
{
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < N; i++)
            term[i] = i == N - 1 ? 5 : i == N - 2 ? 0 : (i % 2 ? -1 : 1) * (step == 1 ? 1e308 : 1);
        double sum = 0;
#pragma gp offload
        for (int i = 0; i < N; i++)
            sum += term[i];
#pragma gp offload
        for (int i = 0; i < N; i++)
            level[i] += sum;
        printf("%g %g\n", sum, level[7]);
    }
}
