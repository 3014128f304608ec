/* Two random arrays and an untouched one for their product. */
#include "harness.h"
#include "workloads.h"

static long n;
static unsigned *a, *b, *c;

void prepare_workload(long size)
{
    n = size;
    a = host_array(n, sizeof *a);
    b = host_array(n, sizeof *b);
    c = host_array(n, sizeof *c);
#pragma omp parallel for if (WORTH_THREADS(n))
    for (long i = 0; i < n; i++) {
        a[i] = scramble(i);
        b[i] = scramble(n + i);
    }
}

void run_workload(int steps)
{
    (void)steps;
    elementwise_product(n, a, b, c);
}

void check_workload(void)
{
    check_bytes(c, n * sizeof *c);
}
