// Collectives move only their buffers, and arguments that a rank does not use are not examined.
// RUN: %mpi_agree --ranks 3 --most-bytes 700000 %s
#include "Inputs/ring.h"

int main(void)
{
    const int counts[] = {1, 2, 3}, starts[] = {40, 20, 0}, twos[] = {2, 2, 2};
    join_ring();
    for (int step = 0; step < 5; step++) {
        const int root = step % ranks;
        const MPI_Datatype at_root = rank == root ? MPI_LONG : MPI_DATATYPE_NULL;
        advance();
        MPI_Bcast(&cells[100], 5, MPI_LONG, root, WORLD);
        MPI_Reduce(&cells[200], rank == root ? &cells[300] : NULL, 5, MPI_LONG, MPI_MAX, root, WORLD);
        MPI_Allreduce(MPI_IN_PLACE, &cells[400], 5, MPI_LONG, MPI_SUM, WORLD);
        MPI_Scan(&cells[500], &cells[600], 5, MPI_LONG, MPI_SUM, WORLD);
        advance();
        MPI_Gather(&cells[700], 2, MPI_LONG, &cells[800], 2, at_root, root, WORLD);
        MPI_Scatter(&cells[900], 2, at_root, &cells[1000], 2, MPI_LONG, root, WORLD);
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, &cells[1100], 2, MPI_LONG, WORLD);
        MPI_Alltoall(&cells[1200], 2, MPI_LONG, &cells[1300], 2, MPI_LONG, WORLD);
        advance();
        MPI_Gatherv(&cells[1400], counts[rank], MPI_LONG, &cells[1500], rank == root ? counts : NULL, starts,
                    at_root, root, WORLD);
        MPI_Scatterv(&cells[1600], counts, starts, at_root, &cells[1700], counts[rank], MPI_LONG, root,
                     WORLD);
        advance();
        MPI_Allgatherv(&cells[1800], counts[rank], MPI_LONG, &cells[1900], counts, starts, MPI_LONG, WORLD);
        MPI_Alltoallv(&cells[2000], twos, starts, MPI_LONG, &cells[2100], twos, starts, MPI_LONG, WORLD);
    }
    leave_ring();
}
