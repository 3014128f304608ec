/* A cube of random temperatures. */
#include "harness.h"
#include "workloads.h"

static long n;
static double *cube;

void prepare_workload(long size)
{
    n = size;
    cube = random_doubles(n * n * n);
}

void run_workload(int steps)
{
    heat_3d(n, steps, cube);
}

void check_workload(void)
{
    check_doubles(cube, n * n * n);
}
