// Large locals leave the stack: a GPU reserves a frame for every thread that it could run, and threads get
// 2 MB under 'ulimit -s unlimited'.
// RUN: ulimit -s 32768 && env OMP_STACKSIZE=1M OMP_NUM_THREADS=2 %agree %s
// RUN: %gpcc -O2 --emit-cuda %s | FileCheck %s --implicit-check-not='work[400000]' --implicit-check-not='tally[20000]'
// CHECK: double small[8]
#include <stdio.h>

enum { N = 12, MOST = 400000 };
static double out[N];

struct stack {
    int depth;
    struct { int node; float cost; } items[30000];
};

static int walk(int seed)
{
    struct stack stack = {1, {{seed, 0.5f}}};
    int tally[20000] = {3, [7] = seed};
    for (int k = 0; k < 100; k++) {
        stack.items[stack.depth].node += stack.items[stack.depth - 1].node + k;
        tally[stack.items[stack.depth++].node % 20]++;
    }
    return tally[0] + 100 * tally[7] + stack.items[stack.depth - 1].node;
}

int main(int argc, char **argv)
{
    int m = MOST - argc;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        double work[MOST], small[8] = {0};
        for (int k = 0; k < m; k++)
            work[k] = i + k % 5;
        for (int k = 0; k < m; k += 97)
            small[k % 8] += work[(7 * k + i) % m];
        out[i] = small[i % 8] + walk(i);
    }
    for (int i = 0; i < N; i++)
        printf("%.0f\n", out[i]);
}
