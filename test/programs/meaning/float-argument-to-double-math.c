/* In C, sqrt, pow and floor widen a float argument to double and abs truncates it to int.
   Picking a function by argument type gives other integers here. */
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#define N 3001
static float x[N];
static long long root[N], third[N];
static int finite_square[N];
static double magnitude[N], power[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = 0.25f * (float)i + 0.125f;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        float shifted = x[i] - 300.0f, huge = x[i] * 1e21f;
        root[i] = (long long)(sqrt(x[i]) * 1073741824);
        third[i] = (long long)(floor(x[i]) / 3 * 1073741824);
        magnitude[i] = abs(shifted);
        finite_square[i] = pow(huge, 2.0f) < 1e300;
        power[i] = pow(x[i], 1.5f);
    }
    unsigned long long r = 0, t = 0, m = 0, f = 0;
    double p = 0;
    for (int i = 0; i < N; i++) {
        r += (i + 1ull) * (root[i] % 1000003);
        t += (i + 1ull) * (third[i] % 1000003);
        m += (i + 1ull) * (unsigned long long)(magnitude[i] * 8);
        f += (i + 1ull) * finite_square[i];
        p += (i + 1) * power[i];
    }
    printf("sqrt %llu\nfloor %llu\nabs %llu\nfinite %llu\npow %.10e\n", r, t, m, f, p);
    return 0;
}
