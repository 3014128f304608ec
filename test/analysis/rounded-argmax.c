// A maximum that is stored as a float lets later doubles beat an equal key.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double x[2000];

int main(void)
{
    for (int i = 0; i < 2000; i++)
        x[i] = 1 + (i % 10 == 3) * 0.7;
    float best = 0;
    int at = -1;
#pragma gp offload
    for (int i = 0; i < 2000; i++)
        if (x[i] + 0.2 > best) {
            best = x[i] + 0.2;
            at = i;
        }
    printf("%a %d\n", best, at);
}
