/* Optional arrays are NULL, or too short, in the calls where a condition keeps the loop
   from using them. */
// RUN: %agree %s
#include <stddef.h>
#include <stdio.h>
#define N 4000
struct options { int offset; };
static int in[N], out[N], weights[N], residue[N];

static void apply(const int *weight, int *rest, const struct options *opt, int use_extra, const int *extra)
{
#pragma gp offload
    for (int i = 0; i < N; i++) {
        int v = weight ? weight[i] * in[i] : in[i];
        if (opt != NULL)
            v += opt->offset;
        if (use_extra)
            v += extra[i];
        if (rest)
            rest[i] = v % 7;
        out[i] = v + 100 * !weight;
    }
    long long a = 0, b = 0;
    for (int i = 0; i < N; i++) {
        a += (i + 1LL) * out[i];
        b += (i + 1LL) * residue[i];
    }
    printf("%lld %lld\n", a, b);
}

int main(void)
{
    struct options opt = { 9 };
    int single = 1;
    for (int i = 0; i < N; i++) {
        in[i] = i % 61;
        weights[i] = 1 + i % 4;
    }
    apply(NULL, NULL, NULL, 0, NULL);
    apply(weights, NULL, &opt, 0, &single);
    apply(NULL, residue, NULL, 1, weights);
    apply(weights, residue, &opt, 0, NULL);
    return 0;
}
