// A recursion that needs a raised limit on the stack finds that much room on every thread.
// RUN: %gcc -w -O2 %s -o %t.gcc && %gpcc -O2 %s -o %t
// RUN: ulimit -S -s 100000 && env OMP_NUM_THREADS=3 GP_DEVICE=host %t | diff <(%t.gcc) -
// RUN: ulimit -S -s hard && env OMP_NUM_THREADS=3 GP_DEVICE=host %t | diff <(%t.gcc) -
// UNSUPPORTED: sanitized
#include <stdio.h>
#include <stdlib.h>

static long depth_of(const int *parent, int node)
{
    return parent[node] < 0 ? 1 : (depth_of(parent, parent[node]) * 31 + node) % 1000003;
}

int main(void)
{
    const int n = 2000000;
    int *parent = malloc(n * sizeof *parent);
    for (int i = 0; i < n; i++)
        parent[i] = i - 1;
    long sum = 0;
#pragma gp offload
    for (int i = n - 9; i < n; i++)
        sum += depth_of(parent, i);
    printf("%ld\n", sum);
}
