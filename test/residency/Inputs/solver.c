#include "solver.h"

#include <stdlib.h>

Solver *new_solver(int size)
{
    Solver *solver = malloc(sizeof *solver);
    *solver = (Solver){size, calloc(size, sizeof(double)), calloc(size, sizeof(double))};
    return solver;
}

void free_solver(Solver *solver)
{
    free(solver->now);
    free(solver->next);
    free(solver);
}

void take_step(Solver *solver)
{
#pragma gp offload
    for (int i = 1; i < solver->size - 1; i++)
        solver->next[i] = (solver->now[i - 1] + solver->now[i + 1]) / 2;
    double *spare = solver->now;
    solver->now = solver->next;
    solver->next = spare;
}
