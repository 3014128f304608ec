// Macros in a clause's arguments expand as they are defined at the pragma, also under -E.
// RUN: %gpcc -E -DTHREADS=64 %s | FileCheck %s
// RUN: %agree -DTHREADS=64 %s
#include <stdio.h>

#define HALF(n) ((n) / 2)
#define N 100
#define max(a, b) ((a) > (b) ? (a) : (b))

int main(void)
{
    int a[N] = {0}, top = 0;
    // CHECK: #pragma gp offload inout(a[0:((100) / 2)]) reduction(max: top) block(64)
#pragma gp offload inout(a[0:HALF(N)]) reduction(max: top) block(THREADS)
    for (int i = 0; i < HALF(N); i++) {
        a[i] += i;
        top = max(top, a[i]);
    }
#undef N
#define N 7
    printf("%d %d\n", top, a[N]);
}
