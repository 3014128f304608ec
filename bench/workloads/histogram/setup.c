/* Random bytes and empty bins. */
#include "harness.h"
#include "workloads.h"

static long n;
static unsigned char *data;
static unsigned *bins;

void prepare_workload(long size)
{
    n = size;
    data = host_array(n, sizeof *data);
    bins = host_array(HISTOGRAM_BINS, sizeof *bins);
#pragma omp parallel for if (WORTH_THREADS(n))
    for (long i = 0; i < n; i++)
        data[i] = scramble(i) >> 24;
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
        bins[bin] = 0;
}

void run_workload(int steps)
{
    histogram(n, steps, data, bins);
}

void check_workload(void)
{
    check_bytes(bins, HISTOGRAM_BINS * sizeof *bins);
}
