/* Heap and stack temporaries that die every step, so the same addresses come back holding new host data. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

#define N 3307

static void relax(double *u, int step)
{
    double *source = calloc(N, sizeof *source);
    for (int i = step; i < N; i += 97)
        source[i] = 0.5;
#pragma gp offload
    for (int i = 1; i < N - 1; i++)
        source[i] += 0.25 * (u[i - 1] + u[i + 1]);
#pragma gp offload
    for (int i = 1; i < N - 1; i++)
        u[i] = 0.5 * u[i] + source[i];
    free(source);
}

static void attenuate(double *u, int n, int step)
{
    double factor[n];
    for (int i = 0; i < n; i++)
        factor[i] = 1.0 - 0.001 * ((i + step) % 9);
#pragma gp offload
    for (int i = 0; i < n; i++) {
        factor[i] *= factor[i];
        u[i] *= factor[i];
    }
}

int main(void)
{
    for (int run = 0; run < 3; run++) {
        double *u = malloc(N * sizeof *u), sum = 0;
        for (int i = 0; i < N; i++)
            u[i] = 1.0 + run + (i % 15) * 0.2;
        for (int step = 0; step < 15; step++) {
            relax(u, step);
            attenuate(u, N - 2 * step, step);
        }
        for (int i = 0; i < N; i++)
            sum += u[i] * (i % 73 + 1);
        printf("run %d %.10e\n", run, sum);
        relax(u, 0);
        free(u);
    }
    return 0;
}
