// Scratch whose head each iteration writes, and whose tail it only reads.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double work[16];
int head = 8;
static double sums[64];

int main(void)
{
    for (int k = 0; k < 16; k++)
        work[k] = 100 + k;
#pragma gp offload
    for (int i = 0; i < 64; i++) {
        for (int k = 0; k < head; k++)
            work[k] = i * k;
        double sum = 0;
        for (int k = 0; k < 16; k++)
            sum += work[k];
        sums[i] = sum;
    }
    printf("%g %g %g\n", sums[9], work[2], work[12]);
}
