/* Two random vectors. */
#include "harness.h"
#include "workloads.h"

static long n;
static double *a, *b, product;

void prepare_workload(long size)
{
    n = size;
    a = random_doubles(n);
    b = random_doubles(n);
}

void run_workload(int steps)
{
    (void)steps;
    product = dot_product(n, a, b);
}

void check_workload(void)
{
    check_value(product);
}
