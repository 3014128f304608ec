// An inner loop with no iteration still sets its counter, also where host threads share that loop out.
// RUN: %agree %s
#include <stdio.h>

static double a[8][64];

int main(int argc, char **argv)
{
    int i = 99;
#pragma gp offload
    for (int k = 1; k < 8; k++)
        for (i = 3; i < argc; i++)
            a[k][i] += a[k - 1][i];
    printf("%d\n", i);
}
