// Functions that gcc takes for its own device code, declared so or not, get none of gpcc's code.
// RUN: %agree -fgp-marks=openmp,openacc -fopenmp -fopenacc %s
#include <stdio.h>

#pragma omp declare target
void add_one(long *row)
{
    for (int k = 0; k < 20; k++)
        row[k] += 1;
}
#pragma omp end declare target

void add_index(long *row)
{
    for (int k = 0; k < 20; k++)
        row[k] += k;
}

#pragma acc routine vector
void triple(long *row)
{
#pragma acc loop vector
    for (int k = 0; k < 20; k++)
        row[k] *= 3;
}

int main(void)
{
    long rows[100][20] = {{0}};
    for (int step = 0; step < 2; step++) {
#pragma omp target teams distribute parallel for map(rows)
        for (int i = 0; i < 100; i++)
            add_index(rows[i]);
        add_one(rows[7]);
#pragma acc parallel loop gang
        for (int i = 0; i < 100; i++)
            triple(rows[i]);
    }
    printf("%ld %ld\n", rows[7][3], rows[99][19]);
}
