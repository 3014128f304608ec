// A work array that only a trial can prove is scratch for the inner loop too, if that holds all its uses.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

static int data[5][6][32], order[32];

int main(void)
{
    int work[32];
    for (int i = 0; i < 5 * 6 * 32; i++)
        data[i / 192][i / 32 % 6][i % 32] = i % 19, order[i % 32] = i * 5 % 32;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded: 'sheet' on y, 'row' on x
    for (int sheet = 0; sheet < 5; sheet++)
        // CHECK: remark: a trial at run time tests that each iteration writes 'work[c]' before it reads it
        for (int row = 0; row < 6; row++) {
            for (int c = 0; c < 32; c++)
                work[order[c]] = data[sheet][row][c];
            for (int c = 0; c < 32; c++)
                data[sheet][row][c] += work[c];
        }
    for (int i = 0; i < 30; i++)
        printf("%d\n", data[i / 6][i % 6][i]);
}
