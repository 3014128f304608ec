// A cell list chains its atoms in gcc's order.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#define ATOMS 4000
#define CELLS 4096
static double x[ATOMS];
static int head[CELLS], next[ATOMS];

int main(void)
{
    for (int i = 0; i < ATOMS; i++)
        x[i] = 0.49 + 0.02 * (i * 7919 % 1013) / 1013;
    for (int c = 0; c < CELLS; c++)
        head[c] = -1;
#pragma gp offload
    for (int i = 0; i < ATOMS; i++) {
        int c = (int)(x[i] * CELLS);
        next[i] = head[c];
        head[c] = i;
    }
    long listed = 0, heads = 0;
    for (int c = 0; c < CELLS; c++) {
        heads += head[c];
        for (int i = head[c]; i >= 0 && listed <= ATOMS; i = next[i])
            listed++;
    }
    printf("%ld atoms listed, heads %ld\n", listed, heads);
    return 0;
}
