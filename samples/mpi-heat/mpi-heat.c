/* Heat in a square plate, cut into one strip of rows per MPI rank. Each rank uses its own GPU, and only the
   rows that neighbours exchange leave it. The answer does not depend on the number of ranks.
   Build: OMPI_CC=gpcc mpicc -O2 mpi-heat.c -o mpi-heat -lm
   Usage: mpirun -n RANKS mpi-heat [SIZE [STEPS]] */
#include <math.h>
#include <mpi.h>

#include "../sample.h"

#define REPORT_EVERY 50

/* A strip holds its own rows 1 to `rows`, between copies of its neighbours' nearest rows. */
static void exchange_halos(int rows, int n, double *strip, int above, int below)
{
    MPI_Sendrecv(&strip[n], n, MPI_DOUBLE, above, 0, &strip[(rows + 1) * n], n, MPI_DOUBLE, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&strip[rows * n], n, MPI_DOUBLE, below, 1, &strip[0], n, MPI_DOUBLE, above, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Returns the largest change of any cell in the strip. */
static double step(int rows, int n, const double *now, double *next)
{
    double change = 0;
#pragma gp offload
    for (int y = 1; y <= rows; y++)
        for (int x = 1; x < n - 1; x++) {
            int cell = y * n + x;
            next[cell] = 0.25 * (now[cell - n] + now[cell + n] + now[cell - 1] + now[cell + 1]);
            change = fmax(change, fabs(next[cell] - now[cell]));
        }
    return change;
}

static double total_heat(int rows, int n, const double *strip)
{
    double own = 0, total;
#pragma gp offload
    for (int cell = n; cell < (rows + 1) * n; cell++)
        own += strip[cell];
    MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return total;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int n = number_argument(argc, argv, 1, "SIZE", 4096, ranks + 2, 46000);
    int steps = number_argument(argc, argv, 2, "STEPS", 500, 1, 100000000);

    /* The plate's edges stay cold; the n - 2 rows between them are shared out. */
    int rows_above = (long)(n - 2) * rank / ranks;
    int rows = (long)(n - 2) * (rank + 1) / ranks - rows_above;
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    double *now = allocate((rows + 2) * n, sizeof *now);
    double *next = allocate((rows + 2) * n, sizeof *next);
    for (int y = 1; y <= rows; y++)
        for (int x = 1; x < n - 1; x++)
            now[y * n + x] = (7 * (rows_above + y) + 3 * x) % 101;

    double start = seconds();
    for (int done = 1; done <= steps; done++) {
        exchange_halos(rows, n, now, above, below);
        double own_change = step(rows, n, now, next);
        double *spare = now;
        now = next;
        next = spare;
        if (done % REPORT_EVERY == 0 || done == steps) {
            double change, heat = total_heat(rows, n, now);
            MPI_Allreduce(&own_change, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
            if (rank == 0)
                printf("step %4d: largest change %.8e, total heat %.8e\n", done, change, heat);
        }
    }
    if (rank == 0)
        report_time(start);

    free(now);
    free(next);
    MPI_Finalize();
    return 0;
}
