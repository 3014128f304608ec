// Operands that cannot affect each other stay where they are.
// RUN: %round_trip agree %s %t
// RUN: FileCheck %s --implicit-check-not=operand <%t.cu
#include "Inputs/kernel.h"

static int next(unsigned *state) { return ++*state; }
static double square(double x) { return x * x; }

KERNEL(kernel)
{
    unsigned first = 1;
    double *a = memory;
    int i = 0, j = 1;
    // CHECK: a[i++] = square(a[j]) + square(2.0);
    a[i++] = square(a[j]) + square(2);
    // CHECK: a[j] += next(&first) * a[0];
    a[j] += next(&first) * a[0];
    // CHECK: a[2] = next(&first) - j;
    a[2] = next(&first) - j;
    SHOW(a[1] + a[2]);
}
