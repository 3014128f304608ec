/* C89-style temporaries declared at the top of the function, global coefficients and extents,
   and a temporary and the loop indices read after the loop. */
// RUN: %agree %s
#include <stdio.h>

#define CAP 24
static double state[CAP][CAP][CAP][4], flux[4][CAP][CAP][CAP];
static double ratio, damping;
int extent[3];

static void fluxes(void)
{
    int i, j, k, m;
    double inv, vx, vy, press = 0.0;

#pragma gp offload
    for (i = 1; i < extent[0] - 1; i++) {
        for (j = 1; j < extent[1] - 1; j++) {
            for (k = 1; k < extent[2] - 1; k++) {
                inv = 1.0 / state[i][j][k][0];
                vx = state[i][j][k][1] * inv;
                vy = state[i][j][k][2] * inv;
                press = (ratio - 1.0) * (state[i][j][k][3] - 0.5 * (vx * vx + vy * vy) / inv);
                for (m = 0; m < 4; m++)
                    flux[m][i][j][k] = vx * state[i][j][k][m] + damping * state[i + 1][j][k - 1][m];
                flux[1][i][j][k] += press;
                flux[3][i][j][k] += press * vx;
            }
        }
    }
    printf("final i %d, last pressure %.10e\n", i, press);
}

int main(void)
{
    int i, j, k, m;
    double sum = 0.0;

    ratio = 1.4;
    damping = 0.02;
    extent[0] = 23;
    extent[1] = 19;
    extent[2] = 21;
    for (i = 0; i < CAP; i++)
        for (j = 0; j < CAP; j++)
            for (k = 0; k < CAP; k++)
                for (m = 0; m < 4; m++)
                    state[i][j][k][m] = (m == 3 ? 9.0 : 1.0) + 0.03 * ((i + 2 * j + 5 * k + m) % 11);
    fluxes();
    for (m = 0; m < 4; m++)
        for (i = 0; i < CAP; i++)
            for (j = 0; j < CAP; j++)
                for (k = 0; k < CAP; k++)
                    sum += flux[m][i][j][k] * (1 + m + 2 * i + 3 * j + 7 * k);
    printf("flux %.10e\n", sum);
    return 0;
}
