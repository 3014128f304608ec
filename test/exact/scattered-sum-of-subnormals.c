// A GPU's atomic addition of floats flushes subnormals, whether they are added, added to, or result.
// RUN: %agree --exact %s
#include <complex.h>
#include <stdio.h>

enum { N = 64, BINS = 1000000, LAST = BINS - 1 };
static float weight[N], bins[BINS];
static float complex waves[BINS];
static int bin[N];

int main(void)
{
    for (int i = 0; i < N; i++) {
        bin[i] = LAST - i % 4;
        weight[i] = i % 4 == 0 ? 1e-40f : i % 4 == 3 ? 0.25f : 0;
    }
    bins[LAST - 1] = 3e-41f;
    bins[LAST - 2] = 0x1.8p-120f;
    weight[2] = -0x1.7fp-120f;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        bins[bin[i]] += weight[i];
        waves[bin[i]] += CMPLXF(1, weight[i]);
    }
    for (int k = LAST - 3; k <= LAST; k++)
        printf("%a %a %a\n", bins[k], crealf(waves[k]), cimagf(waves[k]));
}
