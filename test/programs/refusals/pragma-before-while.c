/* The pragma is followed by a while loop, not a for loop. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: pragma-before-while.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#define N 2000
static int a[N];

int main(void)
{
    int k = 0;
#pragma gp offload /* refuse */
    while (k < N) { /* refuse */
        a[k] = k % 9;
        k++;
    }
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
