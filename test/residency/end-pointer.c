// A pointer to the end of one array does not spare the array that follows it.
// RUN: %agree -fno-toplevel-reorder %s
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
        qsort(second, N, sizeof *second, compare);
    }
    report(second);
    printf("%g\n", end[-1]);
}
