// The C library's generators with explicit state give the same numbers as on the host.
// RUN: %agree --exact %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    double reals[200];
    long integers[200][4];
#pragma gp offload
    for (int i = 0; i < 200; i++) {
        unsigned short state[3] = {i, 7 * i, 999 * i};
        unsigned seed = i * 2654435761u;
        reals[i] = erand48(state);
        integers[i][0] = nrand48(state);
        integers[i][1] = jrand48(state);
        integers[i][2] = rand_r(&seed) ^ rand_r(&seed);
        integers[i][3] = div(-i, 7).rem + ldiv(seed, 1000).quot;
    }
    for (int i = 0; i < 200; i++)
        printf("%a %ld %ld %ld %ld\n", reals[i], integers[i][0], integers[i][1], integers[i][2], integers[i][3]);
}
