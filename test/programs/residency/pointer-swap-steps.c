/* Time steps that only swap or rotate pointers between loops; nothing needs to come back until the end. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

#define NX 101
#define NY 75

static double checksum(const double *f)
{
    double s = 0;
    for (int p = 0; p < NX * NY; p++)
        s += f[p] * (p % 109 + 1);
    return s;
}

int main(void)
{
    double *old = malloc(NX * NY * sizeof *old), *now = malloc(NX * NY * sizeof *now);
    double *next = malloc(NX * NY * sizeof *next);
    double *buf[2];

    for (int p = 0; p < NX * NY; p++)
        old[p] = now[p] = next[p] = 3.0 + (p * p % 31) * 0.05;
    for (int step = 0; step < 61; step++) {
#pragma gp offload
        for (int y = 1; y < NY - 1; y++)
            for (int x = 1; x < NX - 1; x++) {
                int p = y * NX + x;
                next[p] = 2 * now[p] - old[p]
                        + 0.2 * (now[p - 1] + now[p + 1] + now[p - NX] + now[p + NX] - 4 * now[p]);
            }
        double *spare = old;
        old = now;
        now = next;
        next = spare;
    }
    buf[0] = now;
    buf[1] = next;
    for (int step = 0; step < 25; step++) {
#pragma gp offload
        for (int p = NX; p < NX * (NY - 1); p++)
            buf[1 - step % 2][p] = 0.5 * buf[step % 2][p] + 0.25 * (buf[step % 2][p - NX] + buf[step % 2][p + NX]);
    }
    printf("wave %.10e\nsmoothed %.10e\n", checksum(old), checksum(buf[1]));
    free(old);
    free(now);
    free(next);
    return 0;
}
