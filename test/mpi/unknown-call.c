// Calls outside the table, and operations of the program's own, take the safe path with a remark.
// RUN: %mpi_agree %s
// RUN: env OMPI_CC=%gpcc mpicc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
#include "Inputs/ring.h"

static void weigh(void *from, void *into, int *count, MPI_Datatype *type)
{
    *(long *)into += *(long *)from + cells[SIZE / 2];
}

int main(void)
{
    MPI_Op own;
    join_ring();
    MPI_Op_create(weigh, 0, &own);
    for (int step = 0; step < STEPS; step++) {
        // CHECK: :[[@LINE+1]]:9: remark: {{.*}} 'MPI_Reduce_scatter_block', whose effects are not known
        MPI_Reduce_scatter_block(&cells[10], &cells[50], 2, MPI_LONG, MPI_SUM, WORLD);
        advance();
        // CHECK: :[[@LINE+1]]:56: remark: {{.*}} may be a function of the program's
        MPI_Reduce(&cells[1], &cells[70], 1, MPI_LONG, own, 0, WORLD);
        advance();
    }
    leave_ring();
}
