/* The mark sits on a sequential outer loop whose inner loops are parallel: Gaussian elimination,
   and a time loop with a scalar statement and two sweeps. */
// RUN: %agree %s
#include <stdio.h>

#define N 75
#define LEN 1501

static void eliminate(int n, double m[n][n])
{
#pragma gp offload
    for (int piv = 0; piv < n - 1; piv++) {
        for (int r = piv + 1; r < n; r++)
            m[r][piv] /= m[piv][piv];
        for (int r = piv + 1; r < n; r++)
            for (int c = piv + 1; c < n; c++)
                m[r][c] -= m[r][piv] * m[piv][c];
    }
}

static void wave(int steps, int n, double *e, double *h)
{
    int t, i;
#pragma gp offload
    for (t = 0; t < steps; t++) {
        e[0] = 2.0 + 0.01 * t;
        for (i = 0; i < n - 1; i++)
            h[i] += 0.5 * (e[i + 1] - e[i]);
        for (i = 1; i < n; i++)
            e[i] += 0.5 * (h[i] - h[i - 1]);
    }
}

int main(void)
{
    static double m[N][N], e[LEN], h[LEN];
    double sm = 0, se = 0;

    for (int r = 0; r < N; r++)
        for (int c = 0; c < N; c++)
            m[r][c] = (r == c ? 2.0 * N : 0.5) + (r * 5 + c * 3) % 11 / 11.0;
    for (int i = 0; i < LEN; i++) {
        e[i] = 2.0 + (i % 40) * 0.01;
        h[i] = 3.0;
    }
    eliminate(N, m);
    wave(45, LEN, e, h);
    for (int k = 0; k < N * N; k++)
        sm += m[k / N][k % N] * (k % 59 + 1);
    for (int i = 0; i < LEN; i++)
        se += (e[i] + 2 * h[i]) * (i % 59 + 1);
    printf("factors %.10e\nfields %.10e\n", sm, se);
    return 0;
}
