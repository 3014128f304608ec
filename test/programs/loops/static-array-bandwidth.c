/* File-scope static arrays streamed through four one-line loops with a function-scope index. */
// RUN: %agree %s
#include <stdio.h>
#include <sys/types.h>

#define LEN 50021
#define PAD 3
static double x[LEN + PAD], y[LEN + PAD], z[LEN + PAD];

int main(void)
{
    ssize_t j;
    double gain = 0.75, sx = 0, sy = 0, sz = 0;

    for (j = 0; j < LEN + PAD; j++) {
        x[j] = 1.0 + (j % 37) * 0.125;
        y[j] = 2.0;
        z[j] = 7.0;
    }
#pragma gp offload
    for (j = 0; j < LEN; j++)
        z[j] = x[j];
#pragma gp offload
    for (j = 0; j < LEN; j++)
        y[j] = gain * z[j];
#pragma gp offload
    for (j = 0; j < LEN; j++)
        z[j] = x[j] + y[j];
#pragma gp offload
    for (j = 0; j < LEN; j++)
        x[j] = y[j] + gain * z[j];

    for (j = 0; j < LEN + PAD; j++) {
        sx += x[j] * (j % 101 + 1);
        sy += y[j] * (j % 101 + 1);
        sz += z[j] * (j % 101 + 1);
    }
    printf("x %.10e\ny %.10e\nz %.10e\npadding %.10e\n", sx, sy, sz, z[LEN]);
    return 0;
}
