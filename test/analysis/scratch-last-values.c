// Iterations write different parts of a scratch array, and each element keeps its last value.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double work[12];
static double sums[100];

int main(void)
{
#pragma gp offload
    for (int i = 0; i < 100; i++) {
        int length = 12 - i / 10;
        for (int k = 0; k < length; k++)
            work[k] = i + k;
        for (int k = 0; k < length; k++)
            sums[i] += work[length - 1 - k];
    }
    printf("%g %g %g %g\n", sums[50], work[0], work[6], work[11]);
}
