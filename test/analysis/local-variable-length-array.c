// Each thread has its own variable-length local.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int n = 13;
static double sums[300];

int main(void)
{
#pragma gp offload
    for (int i = 0; i < 300; i++) {
        double rows[2][n];
        memset(rows, 0, sizeof rows);
        for (int k = 0; k < n; k++)
            rows[k % 2][k] = i * k;
        for (int k = 0; k < n; k++)
            sums[i] += rows[1][n - 1 - k];
    }
    printf("%g\n", sums[299]);
}
