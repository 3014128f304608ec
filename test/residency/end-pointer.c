// A pointer to the end of one array does not spare the array that follows it.
// RUN: %agree -fno-toplevel-reorder %s
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
#include "Inputs/field.h"

static double first[N] = {1}, second[N] = {2};

static int compare(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

int main(void)
{
    advance(first);
    const double *end = first + N;
    for (int step = 0; step < 3; step++) {
        advance(second);
        second[step] = -step;
        // CHECK: :[[@LINE+1]]:9: remark: all data on the device but 'first' is copied back
        qsort(second, N, sizeof *second, compare);
    }
    report(second);
    printf("%g\n", end[-1]);
}
