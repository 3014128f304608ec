// The profile names an array as the host line that it blames does, not as the loop does.
// RUN: %gpcc -fgp-sim %s -o %t
// RUN: env GP_DEVICE=sim GP_PROFILE=1 %t 2>&1 | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

static void warm(int n, double *target)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        target[i] += i;
}

int main(void)
{
    double *heat = calloc(1000, sizeof *heat), total = 0;
    for (int step = 0; step < 10; step++) {
        warm(1000, heat);
        // CHECK: :[[@LINE+1]]: note: this line forced 10 copies of 'heat'
        for (int i = 0; i < 1000; i++)
            total += heat[i];
    }
    printf("%g\n", total);
}
