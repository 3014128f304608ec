/* A congruential generator's state passes from each iteration to the next. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: carried-generator-state.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#define N 2000
static int a[N];

int main(void)
{
    unsigned state = 2024;
#pragma gp offload /* refuse */
    for (int i = 0; i < N; i++) {
        state = state * 1103515245u + 12345u; /* refuse */
        a[i] = (int)(state >> 20); /* refuse */
    }
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
