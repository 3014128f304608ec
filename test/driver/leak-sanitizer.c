// The runtime's stand-in for malloc does not make the dynamic linker's allocations look like leaks.
// RUN: %agree -fsanitize=address %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    long *values = calloc(100, sizeof *values), sum = 0;
    int *order = calloc(100, sizeof *order);
    values[0] = 3;
#pragma gp offload
    for (int i = 0; i < 100; i++)
        sum += values[order[i]];
    printf("%ld\n", sum);
    free(values);
    free(order);
}
