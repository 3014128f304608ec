// A loop between MPI_Irecv and its wait takes the unfilled halo to the device. The wait corrects that.
// RUN: %mpi_agree --most-bytes 700000 %s
// RUN: %mpi_agree --most-bytes 700000 -DPOLL %s
#include "Inputs/ring.h"

static void finish(int count, MPI_Request *requests)
{
#ifdef POLL
    for (int is_done = 0; !is_done;)
        MPI_Testall(count, requests, &is_done, MPI_STATUSES_IGNORE);
#else
    for (int i = 0, which; i < count; i++)
        MPI_Waitany(count, requests, &which, MPI_STATUS_IGNORE);
#endif
}

int main(void)
{
    join_ring();
    for (int step = 0; step < STEPS; step++) {
        MPI_Request requests[4];
        MPI_Irecv(&cells[0], 1, MPI_LONG, left, 0, WORLD, &requests[0]);
        MPI_Irecv(&cells[SIZE + 1], 1, MPI_LONG, right, 1, WORLD, &requests[1]);
        /* For all that the compiler knows, this reads the halos. */
#pragma gp offload
        for (int i = 0; i < SIZE + 2; i++)
            if (next[i] < 0)
                next[i] = cells[i];
        MPI_Barrier(WORLD);
        MPI_Isend(&cells[SIZE], 1, MPI_LONG, right, 0, WORLD, &requests[2]);
        MPI_Isend(&cells[1], 1, MPI_LONG, left, 1, WORLD, &requests[3]);
        finish(4, requests);
        advance();
    }
    leave_ring();
}
