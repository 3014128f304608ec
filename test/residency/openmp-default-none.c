// A parallel region between marked loops may list all its variables, and use streams and exit.
// RUN: %agree -fopenmp %s
#include <stdio.h>
#include <stdlib.h>

static double field[1000];

int main(void)
{
    FILE *log = stdout;
    for (int step = 0; step < 3; step++) {
#pragma gp offload
        for (int i = 0; i < 1000; i++)
            field[i] += i;
#pragma omp parallel for default(none) shared(field, log)
        for (int i = 0; i < 1000; i++) {
            if (i == 500)
                fprintf(log, "%g\n", field[i]);
            if (field[i] < 0)
                exit(1);
        }
    }
}
