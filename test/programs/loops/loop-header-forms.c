/* Loop headers as people write them: descending, strided, inclusive, !=, unsigned, i = i + 1,
   two induction variables, a walking pointer, and tiles with a ragged last block. */
// RUN: %agree %s
#include <stdio.h>

#define N 7013
static double a[N], b[N];

static void report(const char *what)
{
    double s = 0;
    for (int i = 0; i < N; i++)
        s += b[i] * (i % 83 + 1);
    printf("%s %.10e\n", what, s);
}

int main(void)
{
    int i, r, step = 3, tile = 50;

    for (i = 0; i < N; i++)
        a[i] = 1.0 + (i % 29) * 0.25;
#pragma gp offload
    for (i = N - 1; i >= 0; i--)
        b[i] = a[N - 1 - i];
#pragma gp offload
    for (i = 2; i <= N - 1; i += step)
        b[i] += a[i - 2];
    report("descending, strided");
#pragma gp offload
    for (size_t u = 5; u != N; ++u)
        b[u] *= 1.0 + 0.01 * a[u];
#pragma gp offload
    for (unsigned u = N; u > 0; u--)
        b[u - 1] += 0.001 * u;
#pragma gp offload
    for (i = 0; N / 2 > i; i = i + 1)
        b[2 * i + 1] += b[2 * i];
    report("unsigned, pairs");
#pragma gp offload
    for (i = 0, r = N - 1; i < N; i++, r--)
        b[r] += 0.5 * a[i];
#pragma gp offload
    for (double *p = b + 10; p < b + N; p++)
        *p = *p * 0.5 + 1.0;
#pragma gp offload
    for (long lo = 0; lo < N; lo += tile)
        for (long e = lo; e < (lo + tile < N ? lo + tile : N); e++)
            b[e] += a[lo];
    report("two indices, pointer, tiles");
    return 0;
}
