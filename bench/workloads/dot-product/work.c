/* A reduction over two long vectors. */
#include "workloads.h"

double dot_product(long n, const double *a, const double *b)
{
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
#pragma gp offload
    for (long i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}
