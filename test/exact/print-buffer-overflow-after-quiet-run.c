// A loop that has been silent may print more than the device's buffer holds.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int n = 300000;
    double *u = calloc(n, sizeof *u);
    for (int step = 0; step < 3; step++) {
#pragma gp offload
        for (int i = 0; i < n; i++) {
            u[i] += 1;
            if (u[i] > 2.5)
                printf("warning: a cell has gone above the limit that was set for this run; reduce the time step, or raise the limit\n");
        }
    }
    printf("done %.9e\n", u[n - 1]);
    return 0;
}
