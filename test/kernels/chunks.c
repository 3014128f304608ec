// A large loop runs in chunks whose copies overlap, whatever is left over for the last one.
// RUN: %gpcc -fgp-info -fgp-sim -O2 %s -o %t 2>&1 | FileCheck %s
// RUN: env GP_DEVICE=sim GP_TRACE=%t.json %t
// RUN: FileCheck --check-prefix=TRACE %s < %t.json
// RUN: %agree --exact %s
// TRACE-COUNT-2: "cat": "kernel"
#include <stdio.h>
#include <stdlib.h>

static void add_neighbours(long n, const long *a, long *b)
{
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: large arrays travel in chunks
    for (long i = 0; i < n; i++)
        b[i] = a[i] + a[i + 1];
}

int main(void)
{
    const long n = 4200007;
    long *a = malloc((n + 1) * sizeof *a), *b = malloc(n * sizeof *b);
    unsigned long sum = 0;
    for (long i = 0; i <= n; i++)
        a[i] = i * i;
    add_neighbours(n, a, b);
    for (long i = 0; i < n; i++)
        sum = 31 * sum + b[i];
    printf("%lu\n", sum);
}
