// Bounds joined by 'else' are two reductions, unless they start the wrong way round.
// RUN: %agree --exact %s
// RUN: %agree --exact --host-allowed %s -- empty
#include <stdio.h>

enum { N = 900 };
static double x[N];

int main(int argc, char **argv)
{
    for (int i = 0; i < N; i++)
        x[i] = i == 1 ? 5000 : (i + 3) * 7919 % 1013 - 400.25;
    struct { double low, high; } box = {x[0], x[0]};
    if (argc > 1)
        box.low = 1e9, box.high = -1e9;
    int where = 0;
#pragma gp offload
    for (int i = 1; i < N; i++)
        if (x[i] < box.low) {
            box.low = x[i];
            where = i;
        } else if (box.high < x[i])
            box.high = x[i];
    printf("%g %g %d\n", box.low, box.high, where);
}
