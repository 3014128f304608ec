/* Whole-array memcpy, memset of an accumulator, row-sized halo copies and an overlapping memmove between loops. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define W 91
#define H 57
#define CELLS (W * (H + 2))

int main(void)
{
    double *c = malloc(CELLS * sizeof *c), *saved = malloc(CELLS * sizeof *saved);
    double *gain = malloc(CELLS * sizeof *gain), sc = 0, ss = 0;

    for (int p = 0; p < CELLS; p++)
        c[p] = 1.0 + (p * 11 % 47) * 0.1;
    for (int step = 0; step < 45; step++) {
        memcpy(c, c + H * W, W * sizeof *c);
        memcpy(c + (H + 1) * W, c + W, W * sizeof *c);
        memcpy(saved, c, CELLS * sizeof *c);
        memset(gain, 0, CELLS * sizeof *gain);
#pragma gp offload
        for (int p = W; p < (H + 1) * W; p++)
            gain[p] += 0.1 * (saved[p - W] + saved[p + W]);
#pragma gp offload
        for (int p = W; p < (H + 1) * W; p++)
            c[p] = 0.8 * saved[p] + gain[p] + 0.0001 * (p % W);
        if (step % 15 == 7)
            memmove(c + W + 3, c + W, (H * W - 3) * sizeof *c);
    }
    for (int p = 0; p < CELLS; p++) {
        sc += c[p] * (p % 101 + 1);
        ss += saved[p] * (p % 101 + 1);
    }
    printf("current %.10e\nprevious %.10e\n", sc, ss);
    free(c);
    free(saved);
    free(gain);
    return 0;
}
