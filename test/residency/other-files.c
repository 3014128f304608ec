// Helpers in other files move only what they touch. Without their source, that takes 'resident' and 'routine'.
// RUN: %agree --max-up=161000 --max-down=1000 %s %S/Inputs/solver.c %S/Inputs/helpers.c
// RUN: rm -rf %t && mkdir %t && cd %t && cp %S/Inputs/{solver.c,solver.h,helpers.c} .
// RUN: %gpcc -fgp-sim -c solver.c helpers.c && rm *.[ch] && %gpcc %s solver.o helpers.o -o program
// RUN: env GP_DEVICE=sim GP_PROFILE=1 ./program 2>&1 >/dev/null | FileCheck %s
// CHECK: in all: 80.{{[0-9]}} kB to the device, {{[0-9]+}} B to the host
#include "Inputs/solver.h"

#include <stdio.h>

int main(void)
{
    Solver *solver = new_solver(10000);
#pragma gp resident
    for (int step = 0; step < 20; step++) {
        set_ends(solver, step);
        take_step(solver);
        log_step(step);
        printf("%g\n", probe(solver, 2));
    }
    free_solver(solver);
}
