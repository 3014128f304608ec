// A helper that has set itself up already may be called.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double scaled(int i)
{
    static int is_ready;
    static double scale;
    if (!is_ready) {
        scale = ldexp(1, -3);
        is_ready = 1;
    }
    return i * scale;
}

int main(void)
{
    double sum = scaled(8);
#pragma gp offload
    for (int i = 0; i < 500; i++)
        sum += scaled(i);
    printf("%g\n", sum);
}
