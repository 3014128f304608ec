/* The lower triangle of a matrix of similarities fades, and gains the products of all pairs of rows. */
#include "workloads.h"

void triangular_product(int n, const double *traits, double *likeness)
{
#pragma omp parallel for schedule(dynamic)
#pragma gp offload
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++)
            likeness[i * n + j] *= FADING;
        for (int j = 0; j <= i; j++)
            for (int k = 0; k < n; k++)
                likeness[i * n + j] += traits[i * n + k] * traits[j * n + k];
    }
}
