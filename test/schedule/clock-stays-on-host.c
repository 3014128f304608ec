// A marked loop that reads a clock runs on the host, and the loops inside it are offloaded.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
#include <time.h>

void repeat(int n, double *a, clock_t *stamps)
{
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order on the host, since it uses 'clock'
    for (int round = 0; round < 5; round++) {
        stamps[round] = clock();
        // CHECK: :[[@LINE+1]]:9: remark: loop offloaded: 'i' on x
        for (int i = 0; i < n; i++)
            a[i] *= 2;
    }
}
