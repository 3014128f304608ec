/* Gathers through neighbour tables, a scatter through a permutation, and an in-place update
   through a list of distinct indices. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

#define N 5003
#define PICKED 1237

int main(void)
{
    int (*near)[4] = malloc(N * sizeof *near);
    int *order = malloc(N * sizeof *order);
    short zone[N];
    const double stiffness[5] = {1.0, 1.5, 0.75, 2.0, 1.25};
    double *f = malloc(N * sizeof *f), *g = malloc(N * sizeof *g), sf = 0, sg = 0;

    for (int i = 0; i < N; i++) {
        for (int k = 0; k < 4; k++)
            near[i][k] = (i + k) % 9 == 0 ? -1 : (i * (k + 2) + 11) % N;
        order[i] = (i * 1201 + 17) % N;
        zone[i] = i * i % 5;
        f[i] = 1.0 + (i % 23) * 0.5;
    }
#pragma gp offload
    for (int i = 0; i < N; i++) {
        g[i] = f[i];
        for (int k = 0; k < 4; k++)
            if (near[i][k] >= 0)
                g[i] += stiffness[zone[near[i][k]]] * f[near[i][k]];
    }
#pragma gp offload
    for (int i = 0; i < N; i++)
        f[order[i]] = g[i];
#pragma gp offload
    for (int k = 0; k < PICKED; k++) {
        int at = order[k];
        g[at] = 0.5 * g[at] + k;
    }
    for (int i = 0; i < N; i++) {
        sf += f[i] * (i % 103 + 1);
        sg += g[i] * (i % 103 + 1);
    }
    printf("permuted %.10e\nupdated %.10e\n", sf, sg);
    free(near);
    free(order);
    free(f);
    free(g);
    return 0;
}
