// The host declares a variable-length local as C does.
// RUN: %round_trip host %s %t | FileCheck %s
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    int n = *(int *)memory + 3;
    double table[n][n + 1];
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= n; j++)
            table[i][j] = 10 * i + j;
    // CHECK: 23 96
    printf("%g %d\n", table[2][3], (int)sizeof table);
}
