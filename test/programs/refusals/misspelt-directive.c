/* The directive's name is misspelt; the loop itself is fine. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: misspelt-directive.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#define N 2000
static int a[N];

int main(void)
{
#pragma gp ofload /* refuse */
    for (int i = 0; i < N; i++)
        a[i] = i % 9;
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
