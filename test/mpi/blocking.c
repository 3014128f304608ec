// Blocking sends and receives move only their buffers.
// RUN: %mpi_agree --most-bytes 700000 %s
#include "Inputs/ring.h"

int main(void)
{
    join_ring();
    for (int step = 0; step < STEPS; step++) {
        MPI_Status status;
        int count;
        if (rank == 0)
            MPI_Ssend(&cells[SIZE], 1, MPI_LONG, right, 0, WORLD);
        /* The message is shorter than its buffer, whose other cell must keep its value. */
        if (MPI_Recv(&cells[0], 2, MPI_LONG, left, 0, WORLD, &status) != MPI_SUCCESS || cells[1] < 0)
            return 1;
        MPI_Get_count(&status, MPI_LONG, &count);
        if (rank != 0)
            MPI_Send(&cells[SIZE], count, MPI_LONG, right, 0, WORLD);
        MPI_Sendrecv_replace(&cells[100], 3, MPI_LONG, left, 1, right, 1, WORLD, MPI_STATUS_IGNORE);
        advance();
    }
    leave_ring();
}
