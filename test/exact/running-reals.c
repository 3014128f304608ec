// Every running real has gcc's bits, whatever the form of its update.
// RUN: %agree --exact %s
#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { MOST = 70001 };
static double a[MOST], out[MOST];
static float narrow[MOST];

static void show(int n, double last)
{
    unsigned long digest = 0;
    for (int i = 0; i < n; i++) {
        union { double real; unsigned long bits; } pun = {out[i]};
        digest = digest * 31 + pun.bits;
    }
    printf("%lx %a\n", digest, last);
}

static void one_term(int n)
{
    double sum = 0.3;
    float product = 1;
    double complex turn = 0;
    int count = 0;
#pragma gp offload
    for (int i = 0; i < n; i++) {
        if (i % 3) {
            sum = sum - sqrt(a[i]);
            count++;
        }
        product *= 1 + (float)a[i] / 65536;
        turn += a[i] + 0.1 * I;
        out[i] = sum + count + product + creal(turn) * cimag(turn);
    }
    show(n, sum + product);
#pragma gp offload
    for (int i = 1; i < n; i++)
        out[i] += out[i - 1];
    show(n, 0);
}

static void other_forms(int n)
{
    double sum = 0, quotient = 1;
    float rounded = 0;
    double complex phase = 1;
#pragma gp offload
    for (int i = 0; i < n; i++) {
        sum = sum + a[i] + 0.1;
        for (int k = 0; k < i % 3; k++)
            sum += a[k];
        quotient /= 1.00001;
        rounded += a[i];
        phase *= 0.6 + 0.8 * I;
        out[i] = sum * quotient + rounded + creal(phase);
    }
    show(n, sum);
#pragma gp offload
    for (int i = 1; i < n; i++)
        narrow[i] = narrow[i - 1] + a[i];
    printf("%a\n", narrow[n - 1]);
}

int main(void)
{
    static const int sizes[] = {2, 256, 257, MOST};
    for (int i = 0; i < MOST; i++)
        a[i] = i * 7 % 23 / 7.0;
    for (int k = 0; k < 4; k++) {
        one_term(sizes[k]);
        other_forms(sizes[k]);
    }
}
