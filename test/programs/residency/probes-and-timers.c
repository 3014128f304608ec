/* Timers around every loop, a step size from a reduction, and probe values read by index,
   through a pointer saved beforehand, and by printf. */
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#define N 6007
static double spent[2];

static double seconds(void)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec + 1e-6 * now.tv_usec;
}

int main(void)
{
    double *u = malloc(N * sizeof *u), *flux = malloc(N * sizeof *flux);
    const double *gauge = &u[4500];
    double elapsed = 0, exposure = 0, sum = 0;

    for (int i = 0; i < N; i++)
        u[i] = 2.0 + sin(0.02 * i);
    for (int step = 1; step <= 60; step++) {
        double fastest = 0.0, began = seconds();
#pragma gp offload
        for (int i = 0; i < N; i++) {
            flux[i] = 0.5 * u[i] * u[i];
            fastest = fmax(fastest, u[i]);
        }
        spent[0] += seconds() - began;
        double dt = 0.8 / fastest;
        began = seconds();
#pragma gp offload
        for (int i = 1; i < N; i++)
            u[i] -= dt * (flux[i] - flux[i - 1]);
        spent[1] += seconds() - began;
        elapsed += dt;
        exposure += dt * *gauge;
        if (step % 20 == 0) {
            printf("step %d time %.10e probe %.10e\n", step, elapsed, u[N / 3]);
            fflush(stdout);
        }
    }
    for (int i = 0; i < N; i++)
        sum += u[i] * (i % 113 + 1);
    printf("exposure %.10e field %.10e\n", exposure, sum);
    if (spent[0] + spent[1] > 3600.0)
        fprintf(stderr, "slow run\n");
    free(u);
    free(flux);
    return 0;
}
