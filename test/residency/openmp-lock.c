// A static array is not spared in a function that several OpenMP threads run.
// RUN: %agree -fopenmp %s
#include "Inputs/field.h"

#include <omp.h>

static double field[N];
static omp_lock_t lock;
static _Atomic int finished;

static void take_turn(void)
{
    omp_set_lock(&lock);
    advance(field);
    advance(field);
    omp_unset_lock(&lock);
    finished++;
    while (finished < omp_get_num_threads())
        ;
}

int main(void)
{
    omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
    take_turn();
    report(field);
}
