/* The loop opens and closes a file. */
// RUN: rm -f %t.o
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o
// CHECK: fopen-in-loop.c:{{[0-9]+:[0-9]+}}: error:
// CHECK-NEXT: /* refuse */
#include <stdio.h>
#define N 50
static int a[N];

int main(void)
{
#pragma gp offload /* refuse */
    for (int i = 0; i < N; i++) {
        FILE *f = fopen("/dev/null", "r"); /* refuse */
        a[i] = i + (f != NULL);
        if (f)
            fclose(f); /* refuse */
    }
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld\n", sum);
    return 0;
}
