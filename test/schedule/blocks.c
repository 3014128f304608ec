// A factorisation takes its pivots in blocks, so that most of its work is a tiled product.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include "Inputs/data.h"

enum { SIZE = 53 };
static double a[SIZE][SIZE], x[SIZE];

static void solve(int size, double *m)
{
#pragma gp offload
    // CHECK: :[[@LINE+3]]:5: remark: loop offloaded in a new order
    // CHECK: in a loop on the host, runs line [[@LINE+6]]: 'row' on y, 'column' on x
    // CHECK-NEXT: tiles of 'm' pass through shared memory
    for (int pivot = 0; pivot < size; pivot++)
        for (int row = pivot + 1; row < size; row++) {
            m[row * size + pivot] /= 40 + m[pivot * size + pivot];
            for (int column = pivot + 1; column < size; column++)
                m[row * size + column] -= m[row * size + pivot] * m[pivot * size + column];
        }
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded in a new order, as 2 kernels
    for (int row = size - 1; row >= 0; row--) {
        for (int column = size - 1; column > row; column--)
            x[row] -= m[row * size + column] * x[column];
        x[row] /= 30 + m[row * size + row];
    }
}

int main(void)
{
    FILL(a, 1), FILL(x, 2);
    solve(SIZE, a[0]);
    SHOW(a), SHOW(x);
}
