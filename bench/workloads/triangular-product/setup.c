/* Two random matrices, of which the second is updated. */
#include "harness.h"
#include "workloads.h"

static long n;
static double *traits, *likeness;

void prepare_workload(long size)
{
    n = size;
    traits = random_doubles(n * n);
    likeness = random_doubles(n * n);
}

void run_workload(int steps)
{
    (void)steps;
    triangular_product(n, traits, likeness);
}

void check_workload(void)
{
    check_doubles(likeness, n * n);
}
