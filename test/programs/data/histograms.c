/* Histograms with colliding updates: integer counts, weighted bins, a 2-D table and a per-bin maximum. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

#define N 40009
#define KEYS 1500
#define BINS 23

int main(void)
{
    int *key = malloc(N * sizeof *key), *count = calloc(KEYS, sizeof *count);
    double *weight = malloc(N * sizeof *weight), mass[BINS] = {0}, top[BINS] = {0}, sm = 0, st = 0;
    static long joint[BINS][7];
    long sc = 0, sj = 0;
    unsigned state = 12345;

    for (int i = 0; i < N; i++) {
        state = state * 1664525u + 1013904223u;
        key[i] = (state >> 8) % KEYS * ((state >> 20) % 4 + 1) / 4;
        weight[i] = 0.5 + (state >> 12) % 100003 * 1e-5;
    }
#pragma gp offload
    for (int i = 0; i < N; i++)
        count[key[i]]++;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        int bin = key[i] / 50;
        if (bin >= BINS)
            bin = BINS - 1;
        mass[bin] = mass[bin] + weight[i];
        joint[bin][i % 7] += 2;
        if (weight[i] > top[bin])
            top[bin] = weight[i];
    }
    for (int k = 0; k < KEYS; k++)
        sc += (long)count[k] * (k + 1);
    for (int b = 0; b < BINS; b++) {
        sm += mass[b] * (b + 1);
        st += top[b] * (b + 1);
        for (int r = 0; r < 7; r++)
            sj += joint[b][r] * (b * 7 + r + 1);
    }
    printf("counts %ld joint %ld\nmass %.10e\nmaxima %.10e\n", sc, sj, sm, st);
    free(key);
    free(count);
    free(weight);
    return 0;
}
