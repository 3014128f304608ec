/* The loop body contains an x86 instruction in inline assembly. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: inline-assembly.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#define N 2000
static int a[N];

int main(void)
{
#pragma gp offload /* refuse */
    for (int i = 0; i < N; i++) {
        unsigned v = (unsigned)i;
        __asm__("bswap %0" : "+r"(v)); /* refuse */
        a[i] = (int)(v >> 16);
    }
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
