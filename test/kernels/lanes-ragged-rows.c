// Rows whose lengths are data get few lanes, and may be empty. Their mean length decides, if it is known.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

static int start[102], length[101], column[6000];
static long value[6000], x[101], y[101];

static void multiply(int longest)
{
    for (int row = 0; row < 101; row++) {
        length[row] = row * row % longest;
        start[row + 1] = start[row] + length[row];
        x[row] = row - 50;
    }
    for (int entry = 0; entry < start[101]; entry++)
        value[entry] = column[entry] = entry * 13 % 101;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: where its sizes allow, each iteration gets 8 threads
    for (int row = 0; row < 101; row++) {
        long sum = 0;
        for (int entry = start[row]; entry < start[row + 1]; entry++)
            sum += value[entry] * x[column[entry]];
        y[row] = sum;
    }
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: each iteration gets 4 threads, to share out 'entry'
    for (int row = 0; row < 101; row++)
        for (int entry = 0; entry < length[row]; entry++)
            y[row] += value[start[row] + entry];
    for (int row = 0; row < 101; row++)
        printf("%ld\n", y[row]);
}

int main(void)
{
    multiply(7);
    multiply(59);
}
