/* Between offloaded sweeps the host rewrites ghost rows, strided ghost columns and one source cell. */
// RUN: %agree %s
#include <stdio.h>

#define NY 83
#define NX 117
static double temp[NY + 2][NX + 2], change[NY + 2][NX + 2];

static void set_ghosts(int step)
{
    for (int x = 1; x <= NX; x++) {
        temp[0][x] = 5.0 + 0.02 * step;
        temp[NY + 1][x] = temp[NY][x];
    }
    for (int y = 1; y <= NY; y++) {
        temp[y][0] = temp[y][NX];
        temp[y][NX + 1] = temp[y][1];
    }
}

int main(void)
{
    double sum = 0;

    for (int y = 1; y <= NY; y++)
        for (int x = 1; x <= NX; x++)
            temp[y][x] = 1.0 + 0.03 * x + 0.1 * (y % 5);
    for (int step = 0; step < 70; step++) {
        set_ghosts(step);
        temp[40][10 + step] += 2.0;
#pragma gp offload
        for (int y = 1; y <= NY; y++)
            for (int x = 1; x <= NX; x++)
                change[y][x] = temp[y - 1][x] + temp[y + 1][x] + temp[y][x - 1] + temp[y][x + 1] - 4 * temp[y][x];
#pragma gp offload
        for (int y = 1; y <= NY; y++)
            for (int x = 1; x <= NX; x++)
                temp[y][x] += 0.2 * change[y][x];
    }
    for (int y = 0; y < NY + 2; y++)
        for (int x = 0; x < NX + 2; x++)
            sum += temp[y][x] * ((y * 7 + x * 3) % 53 + 1);
    printf("field %.10e\nedge %.10e\n", sum, temp[NY][1]);
    return 0;
}
