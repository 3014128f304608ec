/* The Laplacian on a cube and a random vector. */
#include "harness.h"
#include "workloads.h"

static SparseMatrix a;
static double *x, *y;

void prepare_workload(long size)
{
    a = make_laplacian(size);
    x = random_doubles(a.rows);
    y = host_array(a.rows, sizeof *y);
}

void run_workload(int steps)
{
    sparse_product(&a, steps, x, y);
}

void check_workload(void)
{
    check_doubles(y, a.rows);
}
