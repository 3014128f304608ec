// Reads of old values come from a copy. Where only some shifts allow that, the others run in order.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: %agree --exact --host-allowed %s
#include "Inputs/data.h"

enum { N = 3000, SIZE = 40 };
static double height[N + 10], stock[SIZE][SIZE], share[SIZE][SIZE];

static void shift_by(int shift)
{
#pragma gp offload
    // CHECK: :[[@LINE+2]]:5: remark: loop offloaded in a new order, as 2 kernels
    // CHECK: remark: kernel 1 copies the old values of 'height'
    for (int i = 5; i < N; i++)
        height[i] = height[i + shift] * 0.5 + 1;
    SHOW(height);
}

int main(void)
{
    FILL(height, 1), FILL(stock, 2), FILL(share, 3);
    shift_by(3), shift_by(0), shift_by(-2);
#pragma gp offload
    // CHECK: remark: kernel 1 copies the old values of 'stock'
    // CHECK: remark: kernel 2 runs line [[@LINE+4]]: 'age' on y, 'zone' on x
    for (int age = 0; age < SIZE; age++)
        for (int zone = 0; zone < SIZE; zone++)
            for (int older = age + 1; older < SIZE; older++)
                stock[age][zone] += share[age][older] * stock[older][zone];
    SHOW(stock);
}
