/* Doolittle's method in place, a row at a time, without pivoting. No loop of it is parallel as it stands. */
#include "workloads.h"

void lu_factorisation(int n, double *a)
{
#pragma gp offload
    for (int row = 1; row < n; row++)
        for (int pivot = 0; pivot < row; pivot++) {
            a[row * n + pivot] /= a[pivot * n + pivot];
            for (int column = pivot + 1; column < n; column++)
                a[row * n + column] -= a[row * n + pivot] * a[pivot * n + column];
        }
}
