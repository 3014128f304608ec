/* Ranks in a ring, each with cells 1 to SIZE between two halo cells. An array takes 160,016 bytes. */
#include <mpi.h>
#include <stdio.h>

#define SIZE 20000
#define STEPS 20
#define WORLD MPI_COMM_WORLD

static int rank, ranks, left, right;
static long cells[SIZE + 2], next[SIZE + 2];

static void join_ring(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    left = (rank + ranks - 1) % ranks;
    right = (rank + 1) % ranks;
    for (int i = 0; i < SIZE + 2; i++)
        cells[i] = (i * 7 + rank * 13) % 1000;
}

static void advance(void)
{
#pragma gp offload
    for (int i = 1; i <= SIZE; i++)
        next[i] = (cells[i - 1] + 2 * cells[i] + 3 * cells[i + 1]) % 1009;
#pragma gp offload
    for (int i = 1; i <= SIZE; i++)
        cells[i] = next[i];
}

static void leave_ring(void)
{
    long sum = 0;
#pragma gp offload
    for (int i = 0; i < SIZE + 2; i++)
        sum += cells[i] * (i + 1);
    printf("rank %d: %ld\n", rank, sum);
    MPI_Finalize();
}
