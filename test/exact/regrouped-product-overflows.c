// A product with an early zero is zero, though a later part of it overflows.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int n = 1000000;
    double *pivot = malloc(n * sizeof *pivot), determinant = 1;
    for (int i = 0; i < n; i++)
        pivot[i] = i == 3 ? 0 : 2 + i % 3;
#pragma gp offload
    for (int i = 0; i < n; i++)
        determinant *= pivot[i];
    printf("%s\n", determinant == 0 ? "singular" : "regular");
    return 0;
}
