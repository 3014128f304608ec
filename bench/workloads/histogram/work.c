/* Counts bytes into 256 bins, several times over: every iteration updates a shared array. */
#include "workloads.h"

void histogram(long n, int passes, const unsigned char *data, unsigned *bins)
{
    for (int done = 0; done < passes; done++) {
#pragma omp parallel for reduction(+ : bins[ : HISTOGRAM_BINS])
#pragma gp offload
        for (long i = 0; i < n; i++)
            bins[data[i]]++;
    }
}
