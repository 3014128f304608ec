// A trial runs again only when its index array changes, and 'independent' has none.
// RUN: %agree --host-allowed %s
// RUN: %gpcc -O2 -fgp-sim %s -o %t && env GP_DEVICE=sim GP_PROFILE=%t.json %t && FileCheck %s < %t.json
// CHECK: "device_runs": 20,
// CHECK: "trials": 3
// CHECK: "device_runs": 21,
// CHECK: "trials": 0
#include <stdio.h>

enum { N = 3000 };
static int to[N], own[N];
static unsigned a[N], b[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        to[i] = own[i] = i * 7 % N;
    for (int step = 0; step <= 20; step++) {
        if (step == 10)
            to[0] = 7, to[1] = 0;
        if (step == 20)
            to[5] = to[900];
#pragma gp offload
        for (int i = 0; i < N; i++)
            a[to[i]] = 3 * a[to[i]] + i;
#pragma gp offload independent
        for (int i = 0; i < N; i++)
            b[own[i]] = 5 * b[own[i]] + a[i];
    }
    unsigned sum = 0;
    for (int i = 0; i < N; i++)
        sum = 31 * sum + b[i];
    printf("%u\n", sum);
}
