/* A cube of random temperatures and conductivities. */
#include "harness.h"
#include "workloads.h"

static long n;
static double *conductivity, *heat;

void prepare_workload(long size)
{
    n = size;
    conductivity = random_doubles(n * n * n);
    heat = random_doubles(n * n * n);
}

void run_workload(int steps)
{
    line_solves(n, steps, conductivity, heat);
}

void check_workload(void)
{
    check_doubles(heat, n * n * n);
}
