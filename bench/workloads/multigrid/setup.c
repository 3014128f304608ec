/* Random sources on a square, in rows that are allocated one by one. */
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "workloads.h"

static long n;
static double **source, **field;

/* There are too many of them for the harness to pin. */
static double *new_row(void)
{
    double *row = calloc(n, sizeof *row);
    if (!row)
        abort();
    return row;
}

void prepare_workload(long size)
{
    n = size;
    source = host_array(n, sizeof *source);
    field = host_array(n, sizeof *field);
    for (long y = 0; y < n; y++)
        source[y] = new_row();
    for (long y = 0; y < n; y++) {
        field[y] = new_row();
        for (long x = 0; x < n; x++)
            source[y][x] = scramble(y * n + x) % 1024 / 1024.0;
    }
}

void run_workload(int steps)
{
    multigrid(n, steps, source, field);
}

void check_workload(void)
{
    double *flat = host_array(n * n, sizeof *flat);
    for (long y = 0; y < n; y++)
        memcpy(flat + y * n, field[y], n * sizeof *flat);
    check_doubles(flat, n * n);
}
