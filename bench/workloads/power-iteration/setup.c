/* A random dense matrix and a random first guess. */
#include "harness.h"
#include "workloads.h"

static long n;
static double *a, *x, eigenvalue;

void prepare_workload(long size)
{
    n = size;
    a = random_doubles(n * n);
    x = random_doubles(n);
}

void run_workload(int steps)
{
    eigenvalue = power_iteration(n, steps, a, x);
}

void check_workload(void)
{
    check_value(eigenvalue);
    check_doubles(x, n);
}
