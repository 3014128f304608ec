// Two variable-length parameters may be the same array, if their rows are equally long.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double a[20][20];

static void update(int n, double from[][n], double to[][n])
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            to[i][j] = from[i][j] + i * j;
}

int main(void)
{
    update(20, a, a);
    printf("%g\n", a[7][9]);
}
