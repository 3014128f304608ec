/* One loop over 64-byte rows that were allocated one by one. Prints the seconds if its answer is right.
   Usage: many_rows [ROWS] */
#include "../../samples/sample.h"

enum {
    COLUMNS = 8
};

static void add_positions(long count, double **rows)
{
#pragma gp offload
    for (long row = 0; row < count; row++)
        for (int column = 0; column < COLUMNS; column++)
            rows[row][column] += row * COLUMNS + column;
}

/* A call through this leaves nothing on the device. */
static void (*volatile run)(long, double **) = add_positions;

int main(int argc, char **argv)
{
    long count = number_argument(argc, argv, 1, "ROWS", 1000000, 1, 100000000);
    double **rows = allocate(count, sizeof *rows);
    for (long row = 0; row < count; row++) {
        rows[row] = allocate(COLUMNS, sizeof **rows);
        for (int column = 0; column < COLUMNS; column++)
            rows[row][column] = 1;
    }
    run(1, rows); /* starts the device */

    double start = seconds();
    run(count, rows);
    double elapsed = seconds() - start;

    for (long cell = COLUMNS; cell < count * COLUMNS; cell++) {
        if (rows[cell / COLUMNS][cell % COLUMNS] != cell + 1) {
            fprintf(stderr, "row %ld is wrong\n", cell / COLUMNS);
            return 1;
        }
    }
    printf("%.6f\n", elapsed);
    return 0;
}
