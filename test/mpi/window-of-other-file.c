// A barrier hands over shared memory, also where another file has set it up.
// RUN: %mpi_agree %s %S/Inputs/window.c
#include "Inputs/ring.h"

long *share_longs(int count, int neighbour, long **theirs);

int main(void)
{
    long *theirs;
    join_ring();
    long *mine = share_longs(SIZE, left, &theirs);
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
