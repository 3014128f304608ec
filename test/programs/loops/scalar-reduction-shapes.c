/* Scalar reductions in their usual spellings: sums, differences, products, min and max by if,
   ternary, macro and fmax, guarded counts, bitwise and logical flags, all with non-neutral starts. */
// RUN: %agree %s
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#define N 9001
#define SMALLER(p, q) ((p) < (q) ? (p) : (q))
static double v[N];
static float w[N];
static unsigned tag[N];
double grand_total = 100.0;

int main(void)
{
    double sum = 3.0, budget = 1e6, growth = 2.0, lo = 1e30, hi = -1e30, peak = 0.0;
    float fsum = 1.0f;
    long above = 7;
    unsigned any = 0, parity = 0x55u;
    bool positive = true;
    int saw_big = 0;

    for (int i = 0; i < N; i++) {
        v[i] = 0.5 + (i * 7919 % 10007) / 1000.0;
        w[i] = 0.25f + (i % 19) * 0.1f;
        tag[i] = i * 2654435761u;
    }
#pragma gp offload
    for (int i = 0; i < N; i++) {
        sum = v[i] * (i % 7 + 1) + sum + 0.5;
        budget -= v[i];
        growth *= 1.0 + 1e-5 * v[i];
        fsum += w[i] * w[i];
        grand_total += v[i] * v[i];
    }
#pragma gp offload
    for (int i = 0; i < N; i++) {
        lo = SMALLER(lo, v[i]);
        if (v[i] > hi)
            hi = v[i];
        peak = fmax(peak, fabs(v[i] - 9.0));
        if (v[i] > 6.0005)
            above++;
        any |= tag[i] & 0xf0f0u;
        parity ^= tag[i];
        positive = positive && v[i] > 0.0;
        if (v[i] > 10.4)
            saw_big = 1;
    }
    printf("sum %.10e budget %.10e growth %.10e\n", sum, budget, growth);
    printf("float sum %.5e\n", fsum);
    printf("total %.10e lo %.10e hi %.10e peak %.10e\n", grand_total, lo, hi, peak);
    printf("above %ld any %u parity %u positive %d big %d\n", above, any, parity, positive, saw_big);
    return 0;
}
