/* Each product is rounded before it is added, as on x86-64 without fused multiply-add:
   equal products cancel exactly and a chaotic map stays on the same orbit. */
// RUN: %agree %s
#include <stdio.h>
#define N 2000
static double x[N], y[N], u[N], v[N];
static int orbit[N];

int main(void)
{
    int nonzero = 0;
    for (int i = 0; i < N; i++) {
        x[i] = v[i] = 1.0 / (i + 3);
        y[i] = u[i] = (i + 1) / 7.0;
    }
#pragma gp offload
    for (int i = 0; i < N; i++) {
        double z = x[i];
        if (x[i] * y[i] - u[i] * v[i] != 0)
            nonzero++;
        for (int k = 0; k < 100; k++)
            z = z * z - 1.9;
        orbit[i] = (int)(z * 1000);
    }
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * orbit[i];
    printf("nonzero %d\norbit %lld\n", nonzero, sum);
    return 0;
}
