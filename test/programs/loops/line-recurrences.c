/* Perfect and imperfect nests where only one level is parallel: recurrences along rows,
   along columns with carried scalars, and down the outer level of the nest. */
// RUN: %agree %s
#include <stdio.h>

#define H 77
#define W 93
static double img[H][W], run[H][W], smooth[H][W];

static double checksum(double f[H][W])
{
    double s = 0;
    for (int y = 0; y < H; y++)
        for (int x = 0; x < W; x++)
            s += f[y][x] * ((y * W + x) % 71 + 1);
    return s;
}

int main(void)
{
    int x, y;
    double prev, older;

    for (y = 0; y < H; y++)
        for (x = 0; x < W; x++)
            run[y][x] = img[y][x] = 1 + (x * x + 3 * y) % 19;
#pragma gp offload
    for (y = 0; y < H; y++)
        for (x = 1; x < W; x++)
            run[y][x] += run[y][x - 1];
    printf("row sums %.10e\n", checksum(run));
#pragma gp offload
    for (y = 1; y < H; y++)
        for (x = 0; x < W; x++)
            run[y][x] += run[y - 1][x];
    printf("area sums %.10e\n", checksum(run));
#pragma gp offload
    for (x = 0; x < W; x++) {
        prev = older = 0.0;
        for (y = 0; y < H; y++) {
            smooth[y][x] = 0.4 * img[y][x] + 0.5 * prev + 0.1 * older;
            older = prev;
            prev = smooth[y][x];
        }
        for (y = H - 2; y >= 0; y--)
            smooth[y][x] = 0.7 * smooth[y][x] + 0.3 * smooth[y + 1][x];
    }
    printf("filtered %.10e\n", checksum(smooth));
    return 0;
}
