// Under auto, a few updates of a large array do not pay for a shadow or a backup of all of it.
// RUN: %gpcc -O2 %s -o %t -lm && env OMP_NUM_THREADS=4 GP_PROFILE=1 %t 2>&1 | FileCheck %s
// CHECK-DAG: sequentially: the work so far does not repay checking
// CHECK-DAG: sequentially: saving what it writes, for an undo, would take longer
#include <assert.h>
#include <math.h>

enum { SOURCES = 20000 };
static double grid[20000000];
static int cell[SOURCES];

int main(void)
{
    for (int step = 0; step < 10; step++) {
        for (int i = 0; i < SOURCES; i++)
            cell[i] = i * 7 + step;
#pragma gp offload
        for (int i = 0; i < SOURCES; i++)
            grid[cell[i]] = sin(sin(grid[cell[i]] + i));
#pragma gp offload
        for (int i = 0; i < SOURCES; i++) {
            assert(cell[i] >= 0);
            grid[cell[i]] += sin(sin(i));
        }
    }
    return grid[7] > 100;
}
