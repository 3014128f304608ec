// Expressions that are printed one by one bring their types, tables and functions along.
// RUN: %round_trip host %s %t | FileCheck %s
#include "Inputs/kernel.h"

struct grid { long long rows; struct grid *next; int sizes[2]; };
static int twice(int n) { return 2 * n; }

KERNEL(launch)
{
    struct grid *grid = memory;
    int n = (grid->next = grid)->sizes[1] = 4;
    grid->next->rows = twice(n) + ((int[]){1, 2})[1];
    // CHECK: 10 4 b
    printf("%lld %g %c\n", grid[0].rows, minimum(n, 9), "ab"[n / 4]);
}
