// Updates gather in a table near at hand. Those beyond its ends still reach the array.
// RUN: %gpcc -fgp-info --emit-cuda %s 2>&1 >%t.cu | FileCheck %s
// RUN: FileCheck --check-prefix=CUDA %s < %t.cu
// RUN: %agree --exact %s
// CUDA: __shared__ unsigned bins_table[256]
#include <stdio.h>

enum {
    COUNT = 30011,
    WIDE = 5003
};

static unsigned char bytes[COUNT];
static int keys[COUNT];
static unsigned bins[256];
static double weights[WIDE];

static void add(double *middle, int key, double weight)
{
    middle[key] += weight;
}

int main(void)
{
    for (int i = 0; i < COUNT; i++) {
        bytes[i] = i * i >> 3;
        keys[i] = i * 7 % WIDE - 100;
    }
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: each block gathers its updates of 'bins' in shared memory; each thread
    for (int i = 0; i < COUNT; i++)
        bins[bytes[i]]++;
    double *middle = weights + 100;
#pragma gp offload block(5, 3)
    // CHECK: :[[@LINE+1]]:5: remark: each block gathers its updates of 'middle' in shared memory, if that
    for (int i = 0; i < COUNT / 10; i++)
        for (int j = 0; j < 10; j++)
            add(middle, keys[i * 10 + j], i % 8 * 0.25);
    for (int i = 0; i < WIDE; i++)
        printf("%u %.2f\n", bins[i % 256], weights[i]);
}
