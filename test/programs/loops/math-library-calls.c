/* libm calls in double and float, including float and int arguments that C promotes to double. */
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define N 4099

int main(void)
{
    double price[N], shape[N];
    float glow[N];
    int bucket[N];
    double sp = 0, ss = 0, sg = 0;
    long sb = 0;

#pragma gp offload
    for (int i = 0; i < N; i++) {
        double spot = 80.0 + 0.01 * i, years = 0.5 + (i % 9) * 0.25, vol = 0.3 * sqrt(years);
        double d = (log(spot / 95.0) + 0.03 * years) / vol + 0.5 * vol;
        price[i] = 0.5 * spot * erfc(-d * M_SQRT1_2) - 47.5 * exp(-0.03 * years) * erfc((vol - d) * M_SQRT1_2);
    }
#pragma gp offload
    for (int i = 0; i < N; i++) {
        float coarse = 1.0f + i / 1024.0f;
        double t = 2.0 * M_PI * i / N;
        int power;
        double mantissa = frexp(i + 1.0, &power);
        shape[i] = 4.0 + sin(t) * cos(3 * t) + atan2(i + 1, 50) + hypot(t, 1.5) + tanh(t) + cbrt(i)
                 + pow(i % 5 + 1, 2) + pow(t + 1, 1.4) + sqrt(coarse) + log10(i + 2) + fmod(i, 7.5) + mantissa;
        glow[i] = expf(-coarse) + powf(coarse, 0.3f) + fabsf(sinf(coarse)) + fminf(coarse, 2.5f);
        bucket[i] = (int)floor(i / 8.0) + (int)ceil(i * 0.25) + (int)lround(i * 0.5) + abs(i - 2000) + power;
    }
    for (int i = 0; i < N; i++) {
        int weight = i % 61 + 1;
        sp += weight * price[i];
        ss += weight * shape[i];
        sg += weight * glow[i];
        sb += (long)weight * bucket[i];
    }
    printf("price %.10e\nshape %.10e\nglow %.5e\nbucket %ld\n", sp, ss, sg, sb);
    return 0;
}
