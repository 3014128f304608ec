// A write under a test that no iteration passes leaves its element alone.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int n = 51;
static double a[51], b[51];

int main(void)
{
    for (int i = 0; i < n; i++)
        a[i] = i + 1;
#pragma gp offload
    for (int i = 0; i < n; i++) {
        b[i] = i;
        if (2 * i == n)
            a[i] = -1;
    }
    printf("%g %g %g\n", a[25], a[26], b[50]);
}
