/* Adds two vectors: the smallest program with a marked loop.
   Usage: vector-add [LENGTH] */
#include "sample.h"

int main(int argc, char **argv)
{
    long n = number_argument(argc, argv, 1, "LENGTH", 10000000, 1, 1L << 36);
    float *a = allocate(n, sizeof *a);
    float *b = allocate(n, sizeof *b);
    float *c = allocate(n, sizeof *c);
    for (long i = 0; i < n; i++) {
        a[i] = i % 1000;
        b[i] = 0.5f * (i % 77);
    }

    double start = seconds();
#pragma gp offload
    for (long i = 0; i < n; i++)
        c[i] = a[i] + b[i];
    report_time(start);

    double sum = 0;
    for (long i = 0; i < n; i++)
        sum += c[i];
    printf("last element %.1f, sum %.1f\n", c[n - 1], sum);
    free(a);
    free(b);
    free(c);
    return 0;
}
