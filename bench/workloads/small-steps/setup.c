/* A rod of random temperatures. */
#include "harness.h"
#include "workloads.h"

static long n;
static double *rod;

void prepare_workload(long size)
{
    n = size;
    rod = random_doubles(n);
}

void run_workload(int steps)
{
    small_steps(n, steps, rod);
}

void check_workload(void)
{
    check_doubles(rod, n);
}
