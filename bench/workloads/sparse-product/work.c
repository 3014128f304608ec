/* A sparse product alone. gpcc range-checks its indirect reads, and the baseline shows what that costs. */
#include "workloads.h"

void sparse_product(const SparseMatrix *a, int repeats, const double *x, double *y)
{
    for (int done = 0; done < repeats; done++) {
#pragma omp parallel for
#pragma gp offload
        for (int row = 0; row < a->rows; row++) {
            double sum = 0;
            for (int entry = a->row_start[row]; entry < a->row_start[row + 1]; entry++)
                sum += a->value[entry] * x[a->column[entry]];
            y[row] = sum;
        }
    }
}
