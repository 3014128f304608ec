// Rows whose lengths are data get small teams, and may be empty.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

static int start[102], column[2000];
static long value[2000], x[101], y[101];

int main(void)
{
    for (int row = 0; row < 101; row++) {
        start[row + 1] = start[row] + row * row % 19;
        x[row] = row - 50;
    }
    for (int entry = 0; entry < start[101]; entry++)
        value[entry] = column[entry] = entry * 13 % 101;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: a team of 4 threads shares out the inner loop of each iteration
    for (int row = 0; row < 101; row++) {
        long sum = 0;
        for (int entry = start[row]; entry < start[row + 1]; entry++)
            sum += value[entry] * x[column[entry]];
        y[row] = sum;
    }
    for (int row = 0; row < 101; row++)
        printf("%ld\n", y[row]);
}
