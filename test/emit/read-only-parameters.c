// A kernel's read-only pointer points to const, unless that would need casts.
// RUN: %round_trip run %s %t | FileCheck %s --check-prefix=OUTPUT
// RUN: FileCheck %s <%t.cu
#include "Inputs/kernel.h"

static double first(double *values)
{
    return *values;
}

// CHECK: void kernel(gp::status_t status, const double *__restrict__ values,
void kernel(struct gpcc_status status, double *const restrict values, struct gpcc_bounds bounds, struct gpcc_map map)
{
    // OUTPUT: 1
    printf("%g\n", values[2] + *(values + 3) + (values < &values[1]));
}

// CHECK: void report(gp::status_t status, double *values,
void report(struct gpcc_status status, double *const values, struct gpcc_bounds bounds, struct gpcc_map map)
{
    // OUTPUT: 2
    printf("%g\n", first(values + 1) + 2);
}
