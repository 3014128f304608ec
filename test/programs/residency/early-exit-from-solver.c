/* A step loop left by return, by goto and by exit, with the results read by the caller and an atexit handler. */
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define N 4507
static double x[N], fresh[N], rhs[N];

static void report(void)
{
    double s = 0;
    for (int i = 0; i < N; i++)
        s += x[i] * (i % 67 + 1);
    printf("solution %.10e\n", s);
}

static int solve(double tolerance, int most, int quit)
{
    int sweep;
    for (sweep = 1;; sweep++) {
        double worst = 0.0;
#pragma gp offload
        for (int i = 1; i < N - 1; i++) {
            fresh[i] = (rhs[i] + x[i - 1] + x[i + 1]) / 3.0;
            double moved = fabs(fresh[i] - x[i]);
            if (moved > worst)
                worst = moved;
        }
        if (worst < tolerance)
            return sweep;
#pragma gp offload
        for (int i = 1; i < N - 1; i++)
            x[i] = fresh[i];
        if (sweep == most)
            goto stalled;
    }
stalled:
    if (quit)
        exit(0);
    return -sweep;
}

int main(void)
{
    atexit(report);
    for (int i = 0; i < N; i++)
        rhs[i] = 1.0 + (i % 27) * 0.3;
    printf("sweeps %d\n", solve(1e-9, 4, 0));
    report();
    printf("sweeps %d\n", solve(1e-4, 500, 0));
    report();
    for (int i = 0; i < N; i += 3)
        rhs[i] += 4.0;
    solve(1e-9, 6, 1);
    return 1;
}
