/* One multiplication per element: all the time goes into moving data. */
#include "workloads.h"

void elementwise_product(long n, const unsigned *a, const unsigned *b, unsigned *c)
{
#pragma omp parallel for
#pragma gp offload
    for (long i = 0; i < n; i++)
        c[i] = a[i] * b[i];
}
