/* A goto leaves the loop part-way, so later iterations must not store anything. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: goto-out-of-loop.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#define N 2000
static int a[N];

int main(void)
{
#pragma gp offload /* refuse */
    for (int i = 0; i < N; i++) {
        a[i] = i * i % 1013;
        if (a[i] == 523)
            goto found; /* refuse */
    }
    puts("not found");
found:;
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
