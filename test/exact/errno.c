// errno holds the last error of a loop's math calls, or of the host's calls after it, or what it held before.
// RUN: %agree %s
// RUN: %gpcc -O2 -fno-math-errno --emit-cuda %s | FileCheck %s --implicit-check-not=math_error
// CHECK: __global__
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { N = 3000 };
static double x[N], y[N];

static void roots(int bad)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        y[i] = sqrt(i == bad ? -1 : x[i]);
}

static void mixed(int negative, int zero, int tiny)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        y[i] = log(i == negative ? -1 : i == zero ? 0 : x[i]) + exp(-x[i] * (i == tiny ? 800 : 1));
}

static void show(void)
{
    printf("%d %.4e\n", errno, y[3]);
    errno = 0;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i == 5 ? NAN : i == 6 ? INFINITY : 1 + i % 9;
    errno = EBADF;
    for (int step = 0; step < 3; step++)
        roots(-1), mixed(-1, -1, -1);
    show();
    roots(2000);
    show();
    mixed(10, 2900, -1);
    show();
    mixed(2900, 10, 1500);
    show();
    for (int step = 0; step < 4; step++)
        mixed(step == 1 ? N - 1 : -1, -1, step == 2 ? 7 : -1);
    show();
    for (int step = 0; step < 3; step++) {
        roots(step == 0 ? 9 : -1);
        if (step == 1 && !fopen("/no/such/file", "r"))
            puts("no file");
    }
    printf("%m\n");
    roots(1);
    errno = 0;
    roots(-1);
    show();
}
