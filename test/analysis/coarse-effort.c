// With half of its effort gone, the analysis leaves the remaining pairs of accesses to a check at run time.
// RUN: env GPCC_EFFORT=0.015 %gpcc -fgp-info --emit-cuda %s -o %t.cu 2>&1 | FileCheck %s
// RUN: env GPCC_EFFORT=0.015 %agree %s
// CHECK: remark: a trial at run time tests that no iteration reads
// CHECK: remark: this loop is much work to analyse
#include <stdio.h>

#define ADD(k) a[i + at[k]] += a[i + at[k + 1]];
#define ADD_FOUR(k) ADD(k) ADD(k + 1) ADD(k + 2) ADD(k + 3)

static void run(unsigned *a, int pitch)
{
    int at[17];
    for (int k = 0; k < 17; k++)
        at[k] = k * pitch;
#pragma gp offload
    for (int i = 0; i < 50; i++) {
        ADD_FOUR(0) ADD_FOUR(4) ADD_FOUR(8) ADD_FOUR(12)
    }
}

int main(void)
{
    static unsigned a[1000];
    for (int i = 0; i < 1000; i++)
        a[i] = i * i;
    run(a, 50);
    unsigned hash = 0;
    for (int i = 0; i < 1000; i++)
        hash = hash * 31 + a[i];
    printf("%u\n", hash);
}
