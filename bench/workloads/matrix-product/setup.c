/* Two random matrices and an untouched one for their product. */
#include "harness.h"
#include "workloads.h"

static long n;
static float *a, *b, *c;

void prepare_workload(long size)
{
    n = size;
    a = random_floats(n * n);
    b = random_floats(n * n);
    c = host_array(n * n, sizeof *c);
}

void run_workload(int steps)
{
    (void)steps;
    matrix_product(n, a, b, c);
}

void check_workload(void)
{
    check_floats(c, n * n);
}
