/* The sparse matrix of the workloads that need one. */
#include "../workloads/workloads.h"
#include "harness.h"

enum {
    MAX_ROW_LENGTH = 7
};

static void append_entry(SparseMatrix *a, int row, int column, double value)
{
    int entry = a->row_start[row + 1]++;
    a->column[entry] = column;
    a->value[entry] = value;
}

SparseMatrix make_laplacian(int side)
{
    SparseMatrix a = {.rows = side * side * side};
    size_t entries = (size_t)MAX_ROW_LENGTH * a.rows - 6 * side * side; /* each face lacks one neighbour */
    a.row_start = host_array(a.rows + 1, sizeof *a.row_start);
    a.column = host_array(entries, sizeof *a.column);
    a.value = host_array(entries, sizeof *a.value);
    const int strides[] = {1, side, side * side};
    a.row_start[0] = 0;
    for (int row = 0; row < a.rows; row++) {
        a.row_start[row + 1] = a.row_start[row];
        for (int axis = 2; axis >= 0; axis--)
            if (row / strides[axis] % side > 0)
                append_entry(&a, row, row - strides[axis], -1);
        append_entry(&a, row, row, 6);
        for (int axis = 0; axis <= 2; axis++)
            if (row / strides[axis] % side < side - 1)
                append_entry(&a, row, row + strides[axis], -1);
    }
    return a;
}
