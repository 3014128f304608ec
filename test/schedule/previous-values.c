// A variable that holds a value from the iteration before does not order the loop, and keeps its last value.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include "Inputs/data.h"

enum { N = 3000 };
static double signal[N], mean[N];

int main(void)
{
    FILL(signal, 1);
    double last = 7, before = 9;
    int left = N - 1;
#pragma gp offload
    // CHECK: :[[@LINE+2]]:5: remark: loop offloaded in a new order
    // CHECK: remark: 'last' passes between kernels in a temporary array
    for (int i = N - 1; i > 3; i--) {
        mean[i] = (signal[i] + last + before) / 3;
        before = last;
        last = signal[i];
    }
    SHOW(mean);
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded in a new order
    for (int i = 0; i < N; i++) {
        signal[i] = mean[i] - mean[left];
        left = i;
    }
    SHOW(signal);
    printf("%a %a %d\n", last, before, left);
}
