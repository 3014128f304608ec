/* A helper keeps state in a static local, so every call depends on the previous one. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: static-state-in-helper.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#define N 2000
static int a[N];

static int next_ticket(void)
{
    static int ticket = 3; /* refuse */
    ticket = (ticket * ticket + 1) % 9973; /* refuse */
    return ticket; /* refuse */
}

int main(void)
{
#pragma gp offload /* refuse */
    for (int i = 0; i < N; i++)
        a[i] = next_ticket(); /* refuse */
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
