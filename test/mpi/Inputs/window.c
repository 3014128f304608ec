#include <mpi.h>

long *share_longs(int count, int neighbour, long **theirs)
{
    MPI_Win window;
    MPI_Aint size;
    int unit;
    long *mine;
    MPI_Win_allocate_shared(count * sizeof *mine, sizeof *mine, MPI_INFO_NULL, MPI_COMM_WORLD, &mine, &window);
    MPI_Win_shared_query(window, neighbour, &size, &unit, theirs);
    return mine;
}
