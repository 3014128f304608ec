// A subscript that host code takes from 'signgam' follows the call of lgamma before it.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>

static double sums[3];

int main(void)
{
    for (int step = 0; step < 4; step++) {
#pragma gp offload
        for (int i = 0; i < 3; i++)
            sums[i] += i + 1;
        for (int k = 0; k < 1; k++) {
            const double size = lgamma(-0.5 - step);
            sums[signgam + 1] += size;
        }
    }
    printf("%g %g %g\n", sums[0], sums[1], sums[2]);
}
