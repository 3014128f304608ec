// A row buffer is common to an iteration's lanes, wherever it is declared. It takes shared memory as far as
// it is used, and the device's memory if its size has no bound.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>
#include <stdlib.h>

enum {
    ROWS = 37,
    LONGEST = 300
};

static long in[ROWS][LONGEST], out[ROWS][LONGEST], kept[LONGEST];

static void smooth(int rows, int n, long *heap)
{
    long outside[1200];
    int x;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: {{.*}}to share out 'x'; 'inside', 'outside', 'kept' are in shared memory
    for (int y = 1; y < rows; y++) {
        long inside[LONGEST] = {7};
        for (x = 0; x < n; x++)
            outside[x] = in[y - 1][x] + in[y][x];
        for (x = 1; x < n; x++)
            inside[x] = outside[x - 1] * outside[n - x];
        for (x = 0; x < n; x++)
            kept[x] = inside[n - 1 - x];
        for (x = 1; x < n; x++)
            out[y][x] += kept[x - 1] - kept[x];
    }
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: {{.*}}to share out 'x'{{$}}
    for (int y = 0; y < rows; y++) {
        long sized[n];
        for (x = 0; x < n; x++)
            heap[x] = out[y][x] % 101;
        if (y % 4 == 1)
            heap[LONGEST - 1] = y;
        for (x = 0; x < n; x++)
            sized[x] = heap[n - 1 - x];
        for (x = 0; x < n; x++)
            out[y][x] = sized[n - 1 - x] + sized[0];
    }
}

int main(void)
{
    long *heap = calloc(LONGEST, sizeof *heap);
    for (int i = 0; i < ROWS * LONGEST; i++)
        in[i / LONGEST][i % LONGEST] = i * 7 % 23;
    static const int sizes[][2] = {{ROWS, 45}, {2, LONGEST}, {ROWS, 3}};
    for (int size = 0; size < 3; size++) {
        smooth(sizes[size][0], sizes[size][1], heap);
        unsigned long hash = 0;
        for (int i = 0; i < ROWS * LONGEST; i++)
            hash = hash * 31 + out[i / LONGEST][i % LONGEST] + kept[i % LONGEST] + heap[i % LONGEST];
        printf("%lx\n", hash);
    }
}
