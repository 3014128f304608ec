// A sort stays in its row, so rows of one length are proved to be apart.
// RUN: %gpcc -O2 -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not='a trial'
// CHECK: loop offloaded
#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

void sort_rows(int rows, int columns, int *table)
{
#pragma gp offload
    for (int i = 0; i < rows; i++)
        qsort(table + i * columns, columns, sizeof *table, ascending);
}
