/* Column statistics and triangular nests: a mirrored write, an inclusive lower triangle,
   and packed triangular storage. */
// RUN: %agree %s
#include <stdio.h>

#define ROWS 101
#define COLS 67
static double sample[ROWS][COLS], centre[COLS], gram[COLS][COLS], packed[COLS * (COLS + 1) / 2];

static void analyse(int rows, int cols, double s[ROWS][COLS], double g[COLS][COLS])
{
    int p, q, r;
#pragma gp offload
    for (p = 0; p < cols; p++) {
        centre[p] = 0.0;
        for (r = 0; r < rows; r++)
            centre[p] += s[r][p];
        centre[p] /= rows;
    }
#pragma gp offload
    for (p = 0; p < cols; p++)
        for (q = p; q < cols; q++) {
            double acc = 0.0;
            for (r = 0; r < rows; r++)
                acc += s[r][p] * s[r][q];
            g[q][p] = g[p][q] = acc / (centre[p] * centre[q]);
        }
#pragma gp offload
    for (p = 0; p < cols; p++)
        for (q = 0; q <= p; q++)
            packed[p * (p + 1) / 2 + q] = g[p][q] / g[p][p];
}

int main(void)
{
    double sg = 0, sp = 0;
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLS; c++)
            sample[r][c] = 1.0 + (r * (c + 2) % 31) * 0.2;
    analyse(ROWS, COLS, sample, gram);
    for (int e = 0; e < COLS * COLS; e++)
        sg += gram[e / COLS][e % COLS] * (e % 79 + 1);
    for (int e = 0; e < COLS * (COLS + 1) / 2; e++)
        sp += packed[e] * (e % 79 + 1);
    printf("gram %.10e\npacked %.10e\n", sg, sp);
    return 0;
}
