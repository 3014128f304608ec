/* What the tests of this folder share. One field is 80,000 bytes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    N = 10000,
    STEPS = 20
};

static void advance(double *field)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        field[i] = field[i] / 2 + i % 7 + 1;
}

__attribute__((unused)) static void report(const double *field)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += field[i] * (i % 5 + 1);
    printf("%.17g\n", sum);
}
