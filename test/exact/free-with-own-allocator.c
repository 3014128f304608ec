// With the program's own malloc and free, in another file or in this one, freeing an array leaves the next alone.
// UNSUPPORTED: sanitized
// RUN: %agree %s %S/Inputs/own-heap.c
// RUN: %agree -include %S/Inputs/own-heap.c %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int n = 20000;
    double *rate = malloc(n * sizeof *rate), *stock = malloc(n * sizeof *stock);
    for (int i = 0; i < n; i++)
        stock[i] = 0;
#pragma gp offload
    for (int i = 0; i < n; i++)
        rate[i] = i % 10;
#pragma gp offload
    for (int i = 1; i < n; i++)
        stock[i] = rate[i] + rate[i - 1];
    free(rate);
    printf("%.9e %.9e\n", stock[5], stock[n - 1]);
    return 0;
}
