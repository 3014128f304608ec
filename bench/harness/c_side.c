/* The harness's hooks for the sides written in C, built by the same compiler as work.c. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WARM_UP_LENGTH = 64
};

int warm_up_data[WARM_UP_LENGTH];

void warm_up(void)
{
#pragma omp parallel for
#pragma gp offload
    for (int i = 0; i < WARM_UP_LENGTH; i++)
        warm_up_data[i] += i;
}

void pin_array(void *array, size_t bytes)
{
    (void)array;
    (void)bytes;
    fprintf(stderr, "harness: only the CUDA baselines can pin memory\n");
    exit(1);
}

void print_side_figures(void)
{
}
