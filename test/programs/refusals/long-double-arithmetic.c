/* The result depends on long double having more precision than double. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: long-double-arithmetic.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#define N 2000
static int a[N];

int main(void)
{
#pragma gp offload /* refuse */
    for (int i = 0; i < N; i++) {
        long double nudged = 1.0L + i * 0x1p-62L; /* refuse */
        a[i] = (int)((nudged - 1.0L) * 0x1p62L); /* refuse */
    }
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
