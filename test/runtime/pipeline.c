// A large loop outside a scope runs in chunks, and each byte crosses once.
// RUN: %glued
// RUN: env GP_DEVICE=sim GP_PROFILE=%t.json GP_TRACE=%t.trace.json %step
// RUN: FileCheck %s < %t.json
// RUN: grep -c '"cat": "kernel"' %t.trace.json | FileCheck %s --check-prefix=KERNELS
// RUN: %if cuda && nvcc %{ %cuda_step %}
// CHECK: "bytes_to_device": 52016000, "bytes_to_host": 52016000,
// KERNELS: 3
#include "Inputs/glue.h"

int main(void)
{
    const long rows = 3251, columns = 4000;
    unsigned *from = counting_array(rows * columns), *to = malloc(4 * rows * columns);
    EXPECT(run_step(dense_step(rows, columns), to, from));
    for (long i = 0; i < rows * columns; i++)
        EXPECT(to[i] == 3 * i + 1);
}
