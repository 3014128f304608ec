// Helpers in other files move only what they touch, on one command line or under 'resident'.
// RUN: %agree --max-up=161000 --max-down=1000 %s %S/Inputs/solver.c %S/Inputs/helpers.c
// Compiled alone, 'free_solver' is outside the 'resident' loop, so the fields come back once.
// RUN: %agree --max-up=161000 --max-down=161000 --separately %s %S/Inputs/solver.c %S/Inputs/helpers.c
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
#include "Inputs/solver.h"

#include <stdio.h>

int main(void)
{
    Solver *solver = new_solver(10000);
#pragma gp resident
    for (int step = 0; step < 20; step++) {
        // CHECK: :[[@LINE+1]]:9: remark: data stays {{.*}} 'set_ends' only if {{.*}} '#pragma gp routine'
        set_ends(solver, step);
        take_step(solver);
        log_step(step);
        printf("%g\n", probe(solver, 2));
    }
    free_solver(solver);
}
