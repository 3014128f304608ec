/* A random matrix whose diagonal outweighs its rows, so that it needs no pivoting. */
#include "harness.h"
#include "workloads.h"

static long n;
static double *a;

void prepare_workload(long size)
{
    n = size;
    a = random_doubles(n * n);
    for (long i = 0; i < n; i++)
        a[i * n + i] += (double)n;
}

void run_workload(int steps)
{
    (void)steps;
    lu_factorisation(n, a);
}

void check_workload(void)
{
    check_doubles(a, n * n);
}
