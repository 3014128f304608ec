// A fixed row of a matrix of pointers is compared with the other rows by its index.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int pivot = 5;

int main(void)
{
    float **a = malloc(40 * sizeof *a);
    for (int i = 0; i < 40; i++) {
        a[i] = malloc(40 * sizeof **a);
        for (int j = 0; j < 40; j++)
            a[i][j] = i + 2 * j;
    }
#pragma gp offload
    for (int i = 0; i < 40; i++)
        if (i != pivot)
            for (int j = 0; j < 40; j++)
                a[i][j] -= a[pivot][j];
    printf("%g %g\n", a[4][7], a[39][39]);
}
