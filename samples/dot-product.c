/* The dot product of two vectors. The sum is recognised as a reduction without a clause.
   Usage: dot-product [LENGTH] */
#include "sample.h"

static double dot(long n, const double *a, const double *b)
{
    double sum = 0;
#pragma gp offload
    for (long i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

int main(int argc, char **argv)
{
    long n = number_argument(argc, argv, 1, "LENGTH", 10000000, 1, 1L << 36);
    double *a = allocate(n, sizeof *a);
    double *b = allocate(n, sizeof *b);
    for (long i = 0; i < n; i++)
        a[i] = b[i] = 1.0 / (i + 1);

    double start = seconds();
    double sum = dot(n, a, b);
    report_time(start);

    printf("dot product %.8e (tends to pi^2 / 6 = 1.644934)\n", sum);
    free(a);
    free(b);
    return 0;
}
