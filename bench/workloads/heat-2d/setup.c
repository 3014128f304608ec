/* A square plate of random temperatures. */
#include "harness.h"
#include "workloads.h"

static long n;
static double *plate, change;

void prepare_workload(long size)
{
    n = size;
    plate = random_doubles(n * n);
}

void run_workload(int steps)
{
    change = heat_2d(n, steps, plate);
}

void check_workload(void)
{
    check_value(change);
    check_doubles(plate, n * n);
}
