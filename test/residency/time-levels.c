// Three time levels rotate by index, through an array of pointers.
// RUN: %agree --max-up=161000 --max-down=1000 %s
#include "Inputs/field.h"

int main(void)
{
    double *level[3];
    for (int k = 0; k < 3; k++)
        level[k] = calloc(N, sizeof(double));
    for (int step = 0; step < STEPS; step++) {
        double *old = level[step % 3], *now = level[(step + 1) % 3], *next = level[(step + 2) % 3];
        now[N / 2] += 1;
#pragma gp offload
        for (int i = 1; i < N - 1; i++)
            next[i] = now[i - 1] + now[i + 1] - old[i];
        next[0] = next[N - 1] = next[1];
        printf("%g\n", level[(step + 2) % 3][N / 2 + 1]);
    }
    for (int k = 0; k < 3; k++)
        free(level[k]);
}
