// A few very long sums get a block each, though threads would be side by side in the rows that they point to.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

static int cells[5000][6], *weight[5000], result[6];

int main(void)
{
    for (int i = 0; i < 5000 * 6; i++)
        cells[i / 6][i % 6] = i % 13, weight[i / 6] = cells[i / 6];
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: each iteration gets a subgroup or a block of threads, to share out 'in'
    for (int out = 0; out < 6; out++) {
        int total = 0;
        for (int in = 0; in < 5000; in++)
            total += weight[in][out] * in;
        result[out] = total / 3;
    }
    for (int out = 0; out < 6; out++)
        printf("%d\n", result[out]);
}
