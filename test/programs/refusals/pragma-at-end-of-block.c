/* The pragma is the last thing in its block; the next for loop lies outside that block. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: pragma-at-end-of-block.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#define N 2000
static int a[N];

int main(void)
{
    {
        a[0] = 4;
#pragma gp offload /* refuse */
    } /* refuse */
    for (int i = 1; i < N; i++)
        a[i] = i % 9;
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
