/* The time loop is in a file with no offloaded loop; two 800,024-byte arrays stay on the device. */
#include <stdio.h>
#include <stdlib.h>

#include "rod.h"

int main(void) {
    struct rod rod = {.n = 100003};
    rod.heat = malloc(rod.n * sizeof(double));
    rod.next = malloc(rod.n * sizeof(double));
    for (int i = 0; i < rod.n; i++)
        rod.heat[i] = rod.next[i] = 5 + i % 53;
#pragma gp resident
    for (int t = 0; t < 100; t++) {
        rod_step(&rod);
        if (t % 20 == 0)
            printf("%d %.10e\n", t, rod_energy(&rod));
    }
    printf("%.10e\n", rod.heat[rod.n / 3]);
    free(rod.heat);
    free(rod.next);
    return 0;
}
