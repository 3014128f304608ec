// Columns and faces that vector and subarray types describe move without the rest of the grid.
// The grid takes 512,000 bytes.
// RUN: %mpi_agree --most-bytes 2200000 %s
#include <mpi.h>
#include <stdio.h>

enum {
    PLANES = 4,
    ROWS = 16,
    COLUMNS = 1000
};

static long grid[PLANES][ROWS][COLUMNS];

static MPI_Datatype face_at(int column)
{
    const int sizes[] = {PLANES, ROWS, COLUMNS}, part[] = {PLANES - 1, ROWS - 2, 2}, start[] = {1, 1, column};
    MPI_Datatype face;
    MPI_Type_create_subarray(3, sizes, part, start, MPI_ORDER_C, MPI_LONG, &face);
    MPI_Type_commit(&face);
    return face;
}

int main(void)
{
    int rank, ranks;
    MPI_Datatype column, narrow, side;
    MPI_Request requests[2];
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
    const MPI_Datatype inner = face_at(COLUMNS - 5), outer = face_at(1);
    MPI_Type_vector(ROWS, 1, COLUMNS, MPI_LONG, &column);
    MPI_Type_create_hvector(PLANES, 1, sizeof grid[0], column, &side);
    MPI_Type_create_resized(side, 0, sizeof(long), &narrow);
    MPI_Type_commit(&narrow);
    for (int step = 0; step < 20; step++) {
        MPI_Irecv(grid, 1, outer, left, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(grid, 1, inner, right, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Sendrecv(&grid[0][0][1], 2, narrow, left, 1, &grid[0][0][COLUMNS - 5], 2, narrow, right, 1,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma gp offload
        for (int p = 0; p < PLANES; p++)
            for (int r = 0; r < ROWS; r++)
                for (int c = 0; c < COLUMNS; c++)
                    grid[p][r][c] = (3 * grid[p][r][c] + rank + p + 5 * r + 7 * c) % 1009;
    }
    long sum = 0;
    for (int i = 0; i < PLANES * ROWS * COLUMNS; i++)
        sum += grid[i / COLUMNS / ROWS][i / COLUMNS % ROWS][i % COLUMNS] * (i + 1);
    printf("rank %d: %ld\n", rank, sum);
    MPI_Finalize();
}
