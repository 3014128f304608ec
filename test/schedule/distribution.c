// Statements that depend on each other across iterations get a kernel each, in the right order.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include "Inputs/data.h"

enum { N = 3000 };
static double stress[N], strain[N], velocity[N];

int main(void)
{
    FILL(stress, 1), FILL(strain, 2), FILL(velocity, 3);
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded in a new order, as 2 kernels
    for (int i = 1; i < N; i++) {
        // CHECK: remark: kernel 1 runs lines [[@LINE+3]], [[@LINE+4]]: 'i' on x
        // CHECK: remark: kernel 2 runs line [[@LINE+1]]: 'i' on x
        velocity[i] += stress[i - 1];
        double load = strain[i] * 3;
        stress[i] = load / (1 + load);
    }
    SHOW(stress), SHOW(velocity);
}
