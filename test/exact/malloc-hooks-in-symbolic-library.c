// A library that binds to its own hooks frees a block with the allocator that the process uses.
// UNSUPPORTED: sanitized
// RUN: %gcc -O2 -shared -fPIC %S/Inputs/own-heap.c -o %t.heap.so
// RUN: echo '{ global: gather_and_free; local: *; };' > %t.map
// DEFINE: %{binding} =
// DEFINE: %{check} = %gpcc -O2 -fgp-sim -fPIC -shared %{binding} %s -o %t.so && %gcc -DMAIN %s %t.so -o %t \
// DEFINE:   && env GP_DEVICE=sim LD_PRELOAD=%t.heap.so %t | FileCheck %s && env GP_DEVICE=sim %t | FileCheck %s
// REDEFINE: %{binding} = -Wl,-Bsymbolic-functions
// RUN: %{check}
// REDEFINE: %{binding} = -Wl,-Bsymbolic
// RUN: %{check}
// REDEFINE: %{binding} = -Wl,--version-script=%t.map
// RUN: %{check}
// CHECK: {{^3$}}
#include <stdio.h>
#include <stdlib.h>
#ifdef MAIN
double gather_and_free(int n, double *a, int *at);
int main(void)
{
    double *a = malloc(3 * sizeof *a);
    int *at = malloc(3 * sizeof *at);
    for (int i = 0; i < 3; i++)
        a[i] = i, at[i] = 2 - i;
    printf("%g\n", gather_and_free(3, a, at));
    return 0;
}
#else
double gather_and_free(int n, double *a, int *at)
{
    double sum = 0;
#pragma gp offload
    for (int i = 0; i < n; i++)
        sum += a[at[i]];
    free(a);
    free(at);
    return sum;
}
#endif
