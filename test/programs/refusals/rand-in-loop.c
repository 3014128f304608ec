/* The loop calls rand(), whose results depend on the order of the calls. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: rand-in-loop.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#include <stdlib.h>
#define N 2000
static int a[N];

int main(void)
{
    srand(5);
#pragma gp offload /* refuse */
    for (int i = 0; i < N; i++) {
        int base = i % 10;
        a[i] = base + rand() % 100; /* refuse */
    }
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
