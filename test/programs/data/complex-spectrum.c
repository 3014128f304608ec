/* C99 complex arithmetic in double and float: cexp, csqrt, conj, division and a complex sum reduction. */
// RUN: %agree %s
#include <complex.h>
#include <math.h>
#include <stdio.h>

#define TAPS 41
#define N 1201
static double complex tap[TAPS], response[N];
static float complex echo[N];

int main(void)
{
    double complex total = 1.0 + 2.0 * I;
    double sr = 0, se = 0;

    for (int t = 0; t < TAPS; t++)
        tap[t] = pow(0.6, t) * (2.0 + 1.0 * I);
#pragma gp offload
    for (int k = 0; k < N; k++) {
        double complex acc = 0;
        for (int t = 0; t < TAPS; t++)
            acc += tap[t] * cexp(-2.0 * I * M_PI * k * t / N);
        response[k] = acc / csqrt(1.5 + 0.0004 * k * I);
    }
#pragma gp offload
    for (int k = 0; k < N; k++) {
        float complex z = (float complex)response[k];
        echo[k] = z * conjf(z) + I * cabsf(z);
        total += response[k] * (k % 5 + 1);
    }
    for (int k = 0; k < N; k++) {
        sr += (k % 57 + 1) * (cabs(response[k]) + creal(response[k]) + 0.25 * cimag(response[k]));
        se += (k % 57 + 1) * (crealf(echo[k]) + 2 * cimagf(echo[k]));
    }
    printf("response %.10e\ntotal %.10e %.10e\necho %.5e\n", sr, creal(total), cimag(total), se);
    return 0;
}
