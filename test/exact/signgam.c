// lgamma sets 'signgam', for the loop itself and for the code after it.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>

enum { N = 400 };
static double x[N], gammas[N];
static int signs[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = 3 - i * 0.25;
    x[0] = -0.0, x[1] = -INFINITY, x[2] = NAN, x[3] = -1e-300, x[4] = -1e300;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        gammas[i] = lgamma(x[i]);
        signs[i] = signgam;
    }
    for (int i = 0; i < N; i++)
        putchar(signs[i] < 0 ? '-' : '+');
    for (int n = 10; n < 30; n += 4) {
#pragma gp offload
        for (int i = 0; i < N; i++)
            if (i < n)
                gammas[i] = lgammaf(x[i]);
        printf(" %d", signgam);
    }
    printf(" %.4e\n", gammas[21]);
}
