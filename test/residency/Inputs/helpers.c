#include "solver.h"

#include <stdio.h>

void set_ends(Solver *solver, double value)
{
    solver->now[0] = solver->now[solver->size - 1] = value;
}

double probe(const Solver *solver, int at)
{
    return solver->now[at];
}

void log_step(int step)
{
    printf("step %d\n", step);
}
