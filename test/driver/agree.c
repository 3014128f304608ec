// The tests' own judge notices a different answer, a program that offloads nothing, and too many copies.
// RUN: not %agree -DDIFFER %s 2>&1 | FileCheck %s --check-prefix=DIFFER
// DIFFER: agree: on sim, line 1 of the output differs
// RUN: not %agree -fno-gp %s 2>&1 | FileCheck %s --check-prefix=IDLE
// IDLE: agree: on sim, no marked loop ran
// RUN: not %agree --max-down=399 %s 2>&1 | FileCheck %s --check-prefix=BUDGET
// BUDGET: agree: on sim, bytes_to_host is {{[0-9]+}}, over the budget of 399
#include <stdio.h>

float a[100];

int main(void)
{
#pragma gp offload
    for (int i = 0; i < 100; i++)
        a[i] = i;
#if defined DIFFER && defined __GPCC__
    a[50] += 0.1f;
#endif
    float sum = 0;
    for (int i = 0; i < 100; i++)
        sum += a[i];
    printf("%.8e\n", sum);
}
