// Blocks from a wrapped or a preloaded allocator, which glibc cannot measure, are freed without loss.
// UNSUPPORTED: sanitized
// RUN: %agree -Wl,--wrap=malloc,--wrap=free,--wrap=realloc %s %S/Inputs/wrapped-heap.c
// RUN: %gcc -O2 -shared -fPIC %S/Inputs/own-heap.c -o %t.so
// RUN: %gcc -O2 %s -o %t.gcc && %t.gcc > %t.expected
// RUN: %gpcc -O2 -fgp-sim %s -o %t
// RUN: env LD_PRELOAD=%t.so GP_DEVICE=sim %t | diff %t.expected -
#include <stdio.h>
#include <stdlib.h>
int main(void)
{
    int n = 1000;
    double *scratch = malloc(n * sizeof *scratch), *u = malloc(n * sizeof *u);
    for (int i = 0; i < n; i++)
        u[i] = 0;
    for (int step = 0; step < 3; step++) {
#pragma gp offload
        for (int i = 0; i < n; i++)
            scratch[i] = i + step;
#pragma gp offload
        for (int i = 0; i < n; i++)
            u[i] += scratch[n - 1 - i];
    }
    free(scratch);
    printf("%g %g\n", u[0], u[n - 1]);
    return 0;
}
