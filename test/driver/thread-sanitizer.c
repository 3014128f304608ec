// ThreadSanitizer sees how the host's threads wait for each other, and reports no false race.
// UNSUPPORTED: sanitized
// RUN: %gpcc -O1 -fsanitize=thread %s -o %t
// RUN: env GP_DEVICE=host OMP_NUM_THREADS=3 TSAN_OPTIONS=halt_on_error=1 setarch -R %t | FileCheck %s
// CHECK: 20
#include <stdio.h>

enum { N = 200000 };
static int a[N], b[N];

int main(void)
{
    for (int step = 0; step < 20; step++) {
#pragma gp offload
        for (int i = 0; i < N; i++)
            b[i] = a[N - 1 - i] + 1;
        for (int i = 0; i < N; i++)
            a[i] = b[i];
    }
    printf("%d\n", a[0]);
}
