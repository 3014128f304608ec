/* Each element is a non-associative function of the one before it. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: nonlinear-recurrence.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#define N 2000
static int a[N] = { 7 };

int main(void)
{
#pragma gp offload /* refuse */
    for (int i = 1; i < N; i++)
        a[i] = (a[i - 1] * a[i - 1] + i) % 10007; /* refuse */
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
