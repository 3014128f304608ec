/* The host writes two boundary cells and reads a clock in each of 200 steps over two 800,024-byte arrays. */
// RUN: %agree --max-up=3400000 --max-down=3400000 %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

int main(void) {
    int n = 100003;
    double *u = malloc(n * sizeof *u), *flux = malloc(n * sizeof *flux), spent = 0;
    for (int i = 0; i < n; i++)
        u[i] = 2 + i % 31;
    for (int t = 0; t < 200; t++) {
        double start = now();
        u[0] = 3 + sin(0.1 * t);
        u[n - 1] = u[n - 2];
#pragma gp offload
        for (int i = 0; i < n - 1; i++)
            flux[i] = 0.2 * (u[i + 1] - u[i]);
#pragma gp offload
        for (int i = 1; i < n - 1; i++)
            u[i] += flux[i] - flux[i - 1];
        spent += now() - start;
    }
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += u[i] * (1 + i % 13);
    printf("%.10e %.10e %d\n", sum, u[1], spent >= 0);
    free(u);
    free(flux);
    return 0;
}
