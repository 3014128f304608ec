// An element that is divided through an index is not multiplied by a reciprocal.
// RUN: %agree --exact %s
#include <stdio.h>

enum { N = 300 };
static double x[N], y[N];
static int at[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = y[i] = i + 1, at[i] = N - 1 - i;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        x[at[i]] = x[at[i]] / 3;
        y[at[i]] /= i + 7;
    }
    for (int i = 0; i < N; i++)
        printf("%a %a\n", x[i], y[i]);
}
