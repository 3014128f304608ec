// A pointer to a function that the kernel does not have leaves the loop on the host, and the profile says so.
// RUN: %gpcc -fgp-sim %s -o %t
// RUN: env GP_DEVICE=sim GP_PROFILE=1 %t 2>&1 | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

static int twice(int x) { return 2 * x; }
static int from_environment(int x) { return getenv("GP_DEVICE") ? x + 1 : 0; }

static int last(int (*f)(int))
{
    int y[40];
#pragma gp offload
    for (int i = 0; i < 40; i++)
        y[i] = f(i);
    return y[39];
}

int main(void)
{
    // CHECK-DAG: 78 40
    // CHECK-DAG: 'f' points to a function that the kernel does not have
    printf("%d %d\n", last(twice), last(from_environment));
}
