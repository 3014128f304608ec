// Row-by-row factorisations and tables over intervals get a loop on the host around parallel kernels.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: %agree --exact --sequential-allowed %s
#include "Inputs/data.h"

enum { SIZE = 30 };
static double cell[SIZE][SIZE], cost[SIZE][SIZE];

static void eliminate(int size, double *a)
{
#pragma gp offload
    // CHECK: :[[@LINE+2]]:5: remark: loop offloaded in a new order
    // CHECK: in a loop on the host, runs line{{.*}}: 'r' on y, 'c' on x
    for (int r = 0; r < size; r++)
        for (int c = 0; c <= r; c++) {
            double rest = a[r * size + c];
            for (int e = 0; e < c; e++)
                rest -= 0.01 * a[r * size + e] * a[c * size + e];
            a[r * size + c] = c == r ? 1 / (2 + rest) : rest * a[c * size + c];
        }
}

static void merge(int pieces)
{
#pragma gp offload
    // CHECK: :[[@LINE+2]]:5: remark: loop offloaded in a new order
    // CHECK: in a loop on the host, runs line
    for (int low = pieces - 1; low >= 0; low--)
        for (int high = low + 1; high < pieces; high++) {
            cost[low][high] += (low * 3 + high) % 5 + cost[low][high - 1];
            for (int cut = low + 1; cut < high; cut++)
                if (cost[low][cut] + cost[cut + 1][high] < cost[low][high])
                    cost[low][high] = cost[low][cut] + cost[cut + 1][high];
        }
}

int main(void)
{
    FILL(cell, 1), FILL(cost, 2);
    eliminate(SIZE, cell[0]);
    merge(SIZE);
    SHOW(cell), SHOW(cost);
}
