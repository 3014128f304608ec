// Where ranks share memory, a barrier may hand over any of it.
// RUN: %mpi_agree %s
#include "Inputs/ring.h"

int main(void)
{
    MPI_Win window;
    MPI_Aint size;
    int unit;
    long *mine, *theirs;
    join_ring();
    MPI_Win_allocate_shared(SIZE * sizeof *mine, sizeof *mine, MPI_INFO_NULL, WORLD, &mine, &window);
    MPI_Win_shared_query(window, left, &size, &unit, &theirs);
    for (int step = 0; step < STEPS; step++) {
#pragma gp offload
        for (int i = 0; i < SIZE; i++)
            mine[i] = cells[i + 1];
        MPI_Barrier(WORLD);
#pragma gp offload
        for (int i = 0; i < SIZE; i++)
            cells[i + 1] = (cells[i + 1] + 3 * theirs[i]) % 1009;
        MPI_Barrier(WORLD);
    }
    leave_ring();
}
