// OpenMP's queries and settings move nothing.
// RUN: %agree -fopenmp --max-up=80000 --max-down=80000 %s
#include "Inputs/field.h"

#include <omp.h>

double field[N];

int main(void)
{
    for (int step = 0; step < STEPS; step++) {
        omp_set_dynamic(0);
        omp_set_num_threads(2);
        if (!omp_in_parallel() && omp_get_level() == 0 && omp_get_max_threads() == 2)
            advance(field);
    }
    report(field);
}
