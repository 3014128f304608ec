// A table that reads its earlier entries through a subscript that is not affine runs in order.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int n = 1 << 21;
    int *bits = calloc(n, sizeof *bits);
#pragma gp offload
    for (int i = 1; i < n; i++)
        bits[i] = bits[i & (i - 1)] + 1;
    long long sum = 0;
    for (int i = 0; i < n; i++)
        sum += bits[i];
    printf("%lld\n", sum);
    return 0;
}
