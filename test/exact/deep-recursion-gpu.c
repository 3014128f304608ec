// A recursion that just exceeds a GPU thread's stack gives gcc's answer.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#include <stdlib.h>
static double height(const int *parent, const double *length, int node)
{
    if (node < 0)
        return 0;
    return length[node] + 0.999 * height(parent, length, parent[node]);
}
int main(void)
{
    int n = 2000000, depth = 2000;
    int *parent = malloc(n * sizeof *parent);
    double *length = malloc(n * sizeof *length), *out = malloc(n * sizeof *out);
    for (int i = 0; i < n; i++)
        parent[i] = i % depth ? i - 1 : -1, length[i] = 1 + i % 3;
#pragma gp offload
    for (int i = 0; i < n; i += 10)
        out[i] = height(parent, length, i);
    printf("%.6f %.6f\n", out[10], out[n - 10]);
    return 0;
}
