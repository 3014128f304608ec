// Calls that count their requests as they go, inside a macro that checks for errors, move only their buffers.
// RUN: %mpi_agree --most-bytes 700000 %s
// RUN: env OMPI_CC=%gpcc mpicc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not="each time"
// CHECK: remark:
#include "Inputs/ring.h"

#define CHECKED(call)                                                                                        \
    do {                                                                                                     \
        int error = (call);                                                                                  \
        if (error != MPI_SUCCESS)                                                                            \
            MPI_Abort(WORLD, error);                                                                         \
    } while (0)

static MPI_Request requests[2];
static int count;

int main(void)
{
    join_ring();
    for (int step = 0; step < STEPS; step++) {
        count = 0;
        CHECKED(MPI_Irecv(&cells[0], 1, MPI_LONG, left, 0, WORLD, &requests[count++]));
        CHECKED(MPI_Isend(&cells[SIZE], 1, MPI_LONG, right, 0, WORLD, &requests[count++]));
        CHECKED(MPI_Waitall(count, requests, MPI_STATUSES_IGNORE));
        advance();
    }
    leave_ring();
}
