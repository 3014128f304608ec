// A large loop whose check keeps failing says so once, with its line and the cause.
// RUN: %agree --host-allowed %s 2>/dev/null
// RUN: %gpcc -O2 %s -o %t && env GP_DEVICE=host %t 2>&1 | FileCheck %s --implicit-check-not=warning
#include <stdio.h>

enum { N = 200000 };
static int left[N];
static double x[N];

int main(void)
{
    for (int i = 1; i < N; i++)
        left[i] = i - 1;
    for (int sweep = 0; sweep < 20; sweep++) {
        // CHECK: :[[@LINE+2]]: warning: this loop runs on one core, since one iteration writes an element of 'x' that another uses
#pragma gp offload
        for (int i = 0; i < N; i++)
            x[i] = x[left[i]] / 2 + i % 7;
    }
    printf("%.17g\n", x[N - 1]);
}
