// An assert that fails in a kernel names its condition, and the program goes no further.
// RUN: %gpcc -fgp-sim %s -o %t
// RUN: env GP_DEVICE=sim not --crash %t 2>&1 | FileCheck %s
// RUN: %if cuda %{ env GP_DEVICE=cuda not --crash %t 2>&1 | FileCheck %s %}
#include <assert.h>
#include <stdio.h>

enum {
    LENGTH = 100000
};

int depth[LENGTH];

int main(void)
{
    depth[LENGTH / 3] = -1;
    // CHECK: depth[i] >= 0
#pragma gp offload
    for (int i = 0; i < LENGTH; i++) {
        assert(depth[i] >= 0);
        depth[i]++;
    }
    // CHECK-NOT: survived
    fprintf(stderr, "survived with %d\n", depth[0]);
}
