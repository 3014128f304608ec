// A derived datatype may run backwards, and a remark says what it may cost.
// RUN: %mpi_agree %s
// RUN: env OMPI_CC=%gpcc mpicc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
#include "Inputs/ring.h"

int main(void)
{
    MPI_Datatype backwards;
    join_ring();
    MPI_Type_vector(10, 2, -100, MPI_LONG, &backwards);
    MPI_Type_commit(&backwards);
    for (int step = 0; step < STEPS; step++) {
        // CHECK: :[[@LINE+1]]:39: remark: if this is a derived datatype
        MPI_Sendrecv(&cells[1000], 2, backwards, right, 0, &cells[5000], 2, backwards, left, 0, WORLD,
                     MPI_STATUS_IGNORE);
        advance();
    }
    leave_ring();
}
