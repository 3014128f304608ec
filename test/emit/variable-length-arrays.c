// Pointers to variable-length arrays keep their pitch.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"

static void fill(int rows, int columns, int grid[rows][columns][2])
{
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            grid[i][j][1] = 10 * i + j;
}

static long pitch(int n, int (*row)[n])
{
    n++;
    return sizeof *row;
}

KERNEL(kernel)
{
    int n = *(int *)memory + 3;
    fill(4, n, memory);
    int (*row)[2 * n] = memory, (*start)[2 * n] = row;
    n = 100;
    row++;
    row += 2;
    SHOW(row[0][3]), SHOW((*--row)[5]), SHOW(row - start), SHOW(sizeof *row), SHOW(pitch(5, memory));
}
