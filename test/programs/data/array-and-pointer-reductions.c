/* Reductions that land in memory: a transposed product summed into a vector, per-component norms,
   a result pointer, and fields of a local struct. */
// RUN: %agree %s
#include <stdio.h>

#define ROWS 211
#define COLS 85
static double a[ROWS][COLS], x[COLS], y[COLS], t[ROWS];

static void normal_product(void)
{
#pragma gp offload
    for (int r = 0; r < ROWS; r++) {
        double dot = 0.0;
        for (int c = 0; c < COLS; c++)
            dot += a[r][c] * x[c];
        t[r] = dot;
        for (int c = 0; c < COLS; c++)
            y[c] += dot * a[r][c];
    }
}

static void norms(double part[5], double *whole)
{
#pragma gp offload
    for (int r = 0; r < ROWS; r++)
        for (int cell = 0; cell < COLS / 5; cell++)
            for (int m = 0; m < 5; m++) {
                double v = a[r][5 * cell + m];
                part[m] += v * v * (m + 1);
                *whole += v;
            }
}

int main(void)
{
    struct { double first, second; int n; } moment = {0.0, 0.0, 0};
    double part[5] = {1, 2, 3, 4, 5}, whole = 10.0, sy = 0;

    for (int c = 0; c < COLS; c++) {
        x[c] = 0.5 + c % 6;
        y[c] = c;
        for (int r = 0; r < ROWS; r++)
            a[r][c] = 0.1 * (1 + (r * 3 + c * c) % 29);
    }
    normal_product();
    norms(part, &whole);
#pragma gp offload
    for (int r = 0; r < ROWS; r++)
        for (int c = r % 3; c < COLS; c++) {
            moment.first += a[r][c] * t[r];
            moment.second += a[r][c] * c;
            moment.n++;
        }
    for (int c = 0; c < COLS; c++)
        sy += y[c] * (c + 1);
    printf("product %.10e\nnorms %.10e %.10e %.10e\n", sy, part[0], part[4], whole);
    printf("moments %.10e %.10e over %d\n", moment.first, moment.second, moment.n);
    return 0;
}
