/* Solves a dense linear system by Gauss-Seidel sweeps. Each unknown needs the one before it, so only the sum
   along a row is parallel. GP_PROFILE=1 shows at which size that stops being too little work for a GPU.
   Usage: gauss-seidel [EQUATIONS] */
#include <math.h>

#include "sample.h"

#define TOLERANCE 1e-9
#define MAX_SWEEPS 1000

/* Returns the largest change of any unknown. */
static double sweep(int n, double a[n][n], const double *b, double *x)
{
    double change = 0;
    for (int i = 0; i < n; i++) {
        double sum = 0;
#pragma gp offload
        for (int j = 0; j < n; j++)
            sum += a[i][j] * x[j];
        double correction = (b[i] - sum) / a[i][i];
        x[i] += correction;
        change = fmax(change, fabs(correction));
    }
    return change;
}

static double exact_solution(int i)
{
    return 1 + i % 7;
}

int main(int argc, char **argv)
{
    int n = number_argument(argc, argv, 1, "EQUATIONS", 1024, 1, 46000);
    double(*a)[n] = allocate(n, sizeof *a);
    double *b = allocate(n, sizeof *b);
    double *x = allocate(n, sizeof *x);
    /* The diagonal outweighs the rest of its row, so the sweeps converge. */
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            a[i][j] = i == j ? 0.6 * n : (i + 3 * j) % 11 / 20.0;
            b[i] += a[i][j] * exact_solution(j);
        }

    double start = seconds();
    int sweeps = 1;
    while (sweep(n, a, b, x) > TOLERANCE && sweeps < MAX_SWEEPS)
        sweeps++;
    report_time(start);

    double error = 0;
    for (int i = 0; i < n; i++)
        error = fmax(error, fabs(x[i] - exact_solution(i)));
    printf("%d equations, %d sweeps, largest error %.8f\n", n, sweeps, error);
    free(a);
    free(b);
    free(x);
    return 0;
}
