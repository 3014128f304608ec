/* Two 800,024-byte arrays swap for 200 steps; the host reads one element every tenth step. */
// RUN: %agree --max-up=1700000 --max-down=1800000 %s
#include <stdio.h>
#include <stdlib.h>

static void step(int n, const double *from, double *to) {
#pragma gp offload
    for (int i = 1; i < n - 1; i++)
        to[i] = 0.25 * from[i - 1] + 0.5 * from[i] + 0.25 * from[i + 1];
}

int main(void) {
    int n = 100003;
    double *u = malloc(n * sizeof *u), *v = malloc(n * sizeof *v);
    for (int i = 0; i < n; i++)
        u[i] = v[i] = 1 + i % 97;
    for (int t = 0; t < 200; t++) {
        step(n, u, v);
        double *spare = u;
        u = v;
        v = spare;
        if (t % 10 == 0)
            printf("%d %.10e\n", t, u[n / 2]);
    }
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += u[i] * (1 + i % 13);
    printf("%.10e\n", sum);
    free(u);
    free(v);
    return 0;
}
