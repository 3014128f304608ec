/* Poisson's equation on a cube, with a random right-hand side. */
#include "harness.h"
#include "workloads.h"

static SparseMatrix a;
static double *b, *x;

void prepare_workload(long size)
{
    a = make_laplacian(size);
    b = random_doubles(a.rows);
    x = host_array(a.rows, sizeof *x);
}

void run_workload(int steps)
{
    conjugate_gradients(&a, steps, b, x);
}

void check_workload(void)
{
    check_doubles(x, a.rows);
}
