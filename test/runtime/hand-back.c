// Per-thread copies, a result and printed text come back. A loop that prints too much is undone.
// RUN: %glued
// RUN: env GP_DEVICE=sim %step 9000 | FileCheck %s --strict-whitespace
// RUN: env GP_DEVICE=sim GP_MEMORY_LIMIT=1M %step 1 | FileCheck %s --check-prefix=UNDONE
// RUN: %if cuda && nvcc %{ %cuda_step 9000 | FileCheck %s --strict-whitespace %}
// CHECK:{{^}}   0|0.0  |text%
// CHECK-NEXT:{{^}}  40|4500.0|text%
// CHECK-NEXT:ran 1: 1000 + 10015; 0 2001 2005 6
// UNDONE-NOT: text
// UNDONE: ran 0: 1000 + 0; 0 1 5 6
#include "Inputs/glue.h"

static void add(void *into, void *from)
{
    *(long *)into += *(long *)from;
}

int main(int argc, char **argv)
{
    long count = 10000, period = atol(argv[1]), result = 1000;
    unsigned *values = counting_array(count), *bins = counting_array(7);
    struct gpcc_array arrays[] = {{"values", values, 0, GPCC_UNSIGNED, 4},
                                  {"bins", bins, GPCC_PER_THREAD, GPCC_UNSIGNED, 4}};
    const struct gpcc_access accesses[] = {{0, GPCC_READ, 0, 4, 1, {{count, 4}}, 0, -1},
                                           {1, GPCC_READ | GPCC_WRITE | GPCC_AT_MOST, 4, 20, 0, {{0}}, -1, -1}};
    struct gpcc_binding bindings[2] = {0};
    struct gpcc_launch launch = {bindings};
    void *tally[] = {&count, &period, &bindings[0].device, &bindings[1].copies, &launch.status};
    void *fold[] = {&bindings[1].device, &bindings[1].copies, &launch.status};
    const struct gpcc_kernel kernels[] = {
        {"tally", GPCC_USES_COPIES | GPCC_PRINTS, {count, 1, 1}, 0, tally},
        {"fold", GPCC_USES_COPIES | GPCC_FINISHES | GPCC_REDUCES, {1, 1, 1}, -1, fold}};
    const struct gpcc_call call = {.site = &loop_site,
                                   .launch = &launch,
                                   .iterations = count,
                                   .work = count,
                                   .data = {arrays, 2, accesses, 2},
                                   .device = {kernels, 2},
                                   .result = {&result, sizeof result, add}};
    int has_run = gpcc_offload(&call);
    printf("ran %d: 1000 + %ld; %u %u %u %u\n", has_run, result - 1000, bins[0], bins[1], bins[5], bins[6]);
}
