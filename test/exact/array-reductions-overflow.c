// Elements that leave their range only when regrouped get gcc's values.
// RUN: %agree --host-allowed %s 2>/dev/null
#include <complex.h>
#include <stdio.h>

enum { N = 4096 };
static int bin[N];
static double factor[N], term[N], products[2] = {1, 1}, sums[2];
static double complex turns[2] = {1, 1};

int main(void)
{
    for (int i = 0; i < N; i++) {
        bin[i] = i % 2;
        factor[i] = i < 2 ? 0 : 1e30;
        term[i] = i / 2 % 2 ? -1e308 : 1e308;
    }
#pragma gp offload
    for (int i = 0; i < N; i++)
        products[bin[i]] *= factor[i];
#pragma gp offload
    for (int i = 0; i < N; i++)
        turns[bin[i]] *= factor[i];
#pragma gp offload
    for (int i = 0; i < N; i++)
        sums[i % 2] += term[i];
    printf("%g %g %g %g %g\n", products[0], products[1], cabs(turns[1]), sums[0], sums[1]);
}
