/* The product of two square matrices, as three plain loops over variable-length arrays.
   Usage: matrix-product [SIZE] */
#include "sample.h"

static void multiply(int n, double a[n][n], double b[n][n], double c[n][n])
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}

int main(int argc, char **argv)
{
    int n = number_argument(argc, argv, 1, "SIZE", 1024, 1, 46000);
    double(*a)[n] = allocate(n, sizeof *a);
    double(*b)[n] = allocate(n, sizeof *b);
    double(*c)[n] = allocate(n, sizeof *c);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            a[i][j] = 1.0 / (i + 2 * j + 1);
            b[i][j] = (3 * i + j) % 17;
        }

    double start = seconds();
    multiply(n, a, b, c);
    report_time(start);

    double trace = 0, sum = 0;
    for (int i = 0; i < n; i++) {
        trace += c[i][i];
        for (int j = 0; j < n; j++)
            sum += c[i][j];
    }
    printf("trace %.8e, sum %.8e\n", trace, sum);
    free(a);
    free(b);
    free(c);
    return 0;
}
