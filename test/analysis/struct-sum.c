// Sums of structs, by a literal and by a function.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    long re, im;
} Pair;

static Pair plus(Pair a, Pair b)
{
    return (Pair){a.re + b.re, a.im + b.im};
}

int main(void)
{
    Pair s = {1, 2}, t = {3, 4};
#pragma gp offload
    for (int i = 0; i < 999; i++) {
        s = (Pair){s.re + i, s.im - 2 * i};
        t = plus(t, (Pair){i % 7, i % 5});
    }
    printf("%ld %ld %ld %ld\n", s.re, s.im, t.re, t.im);
}
