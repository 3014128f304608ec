// A recursion too deep for the device's stack runs on the host.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#include <stdlib.h>

static int depth_of(const int *parent, int node)
{
    return parent[node] < 0 ? 1 : (depth_of(parent, parent[node]) * 31 + node) % 1000003;
}

int main(void)
{
    const int n = 20000;
    int *parent = malloc(n * sizeof *parent);
    for (int i = 0; i < n; i++)
        parent[i] = i - 1;
    long sum = 0;
#pragma gp offload
    for (int i = 0; i < n; i += 100)
        sum += depth_of(parent, i);
    printf("%ld\n", sum);
    return 0;
}
