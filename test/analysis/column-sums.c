// Column sums are right for few columns and for many.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_columns(int rows, int columns, double *sums)
{
#pragma gp offload
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            sums[j] += i ^ j;
}

int main(void)
{
    double *sums = calloc(600, sizeof *sums);
    add_columns(700, 3, sums);
    add_columns(20, 600, sums);
    printf("%g %g\n", sums[2], sums[599]);
}
