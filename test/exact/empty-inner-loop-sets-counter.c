// An inner loop with no iteration still sets its counter, also where host threads share that loop out.
// RUN: %agree %s
#include <stdio.h>

static double a[64][64];

int main(int argc, char **argv)
{
    int i = 99;
#pragma gp offload
    for (int k = 0; k < argc; k++)
        for (i = k + 1; i < argc; i++)
            a[k + 1][i] += a[k][i];
    printf("%d\n", i);
}
