/* Scratch arrays that every iteration overwrites before reading: declared at function scope,
   at file scope, and passed in by the caller. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

#define LINES 1031
#define LEN 27
static double field[LINES][LEN], face[LINES][LEN];
static double upper[LEN];

static void reconstruct(void)
{
    double window[4];
    int l, i, s;
#pragma gp offload
    for (l = 0; l < LINES; l++)
        for (i = 0; i < LEN - 3; i++) {
            for (s = 0; s < 4; s++)
                window[s] = field[l][i + s];
            face[l][i] = 0.4 * (window[1] + window[2]) + 0.1 * (window[0] + window[3]);
        }
}

static void solve_lines(void)
{
#pragma gp offload
    for (int l = 0; l < LINES; l++) {
        double diag = 3.0 + 0.001 * l;
        upper[0] = 1.0 / diag;
        face[l][0] *= upper[0];
        for (int i = 1; i < LEN; i++) {
            upper[i] = 1.0 / (diag - upper[i - 1]);
            face[l][i] = (face[l][i] + face[l][i - 1]) * upper[i];
        }
        for (int i = LEN - 2; i >= 0; i--)
            face[l][i] += upper[i] * face[l][i + 1];
    }
}

static void mix(int n, double *work)
{
#pragma gp offload
    for (int l = 0; l < LINES; l++) {
        for (int p = 0; p < n; p++) {
            work[p] = 0.0;
            for (int q = 0; q < n; q++)
                work[p] += face[l][q] / (1 + p + q);
        }
        for (int p = 0; p < n; p++)
            face[l][p] = work[p];
    }
}

int main(void)
{
    double *work = malloc(LEN * sizeof *work), sum = 0;

    for (int l = 0; l < LINES; l++)
        for (int i = 0; i < LEN; i++)
            field[l][i] = 1.0 + (l * 3 + i * i) % 17;
    reconstruct();
    solve_lines();
    mix(LEN, work);
    for (int l = 0; l < LINES; l++)
        for (int i = 0; i < LEN; i++)
            sum += face[l][i] * ((l * LEN + i) % 107 + 1);
    printf("faces %.10e\nleft in scratch %.10e\n", sum, work[5]);
    free(work);
    return 0;
}
