// A wait for a request that other code started takes the safe path, even if it has a handle seen before.
// RUN: %mpi_agree %s
#include "Inputs/ring.h"

int (*receive_unseen)(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *) = MPI_Irecv;
int (*wait_unseen)(MPI_Request *, MPI_Status *) = MPI_Wait;

int main(void)
{
    join_ring();
    for (int step = 0; step < STEPS; step++) {
        MPI_Request request;
        MPI_Irecv(&cells[SIZE + 1], 1, MPI_LONG, right, 1, WORLD, &request);
        MPI_Barrier(WORLD);
        MPI_Send(&cells[1], 1, MPI_LONG, left, 1, WORLD);
        wait_unseen(&request, MPI_STATUS_IGNORE);

        receive_unseen(&cells[0], 1, MPI_LONG, left, 0, WORLD, &request);
#pragma gp offload
        for (int i = 0; i < SIZE + 2; i++)
            if (next[i] < 0)
                next[i] = cells[i];
        MPI_Barrier(WORLD);
        MPI_Send(&cells[SIZE], 1, MPI_LONG, right, 0, WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        advance();
    }
    leave_ring();
}
