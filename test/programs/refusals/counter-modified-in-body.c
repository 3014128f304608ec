/* The body advances the counter by an amount that depends on the data. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: counter-modified-in-body.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#define N 2000
static int a[N], skip[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        skip[i] = i * 7 % 4;
#pragma gp offload /* refuse */
    for (int i = 0; i < N; i++) {
        a[i] = 1;
        i += skip[i]; /* refuse */
    }
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
