// The tests' own judge notices a different answer, a loop that is not offloaded, and too many copies.
// RUN: not %agree -DDIFFER %s 2>&1 | FileCheck %s --check-prefix=DIFFER
// DIFFER: agree: on auto, line 1 of the output differs
// RUN: not %agree -DUNPROFILED %s 2>&1 | FileCheck %s --check-prefix=UNPROFILED
// UNPROFILED: agree: on sim, line 1 of the output differs
// RUN: not %agree --devices=host -DOVERLAP %s 2>&1 | FileCheck %s --check-prefix=SEQUENTIAL
// SEQUENTIAL: agree: on host with GP_PROFILE, the loop at {{.*}}agree.c:{{[0-9]+}} ran sequentially: {{.+}}
// RUN: not %agree -fno-gp %s 2>&1 | FileCheck %s --check-prefix=IDLE
// IDLE: agree: on sim with GP_PROFILE, no marked loop ran
// RUN: not %agree --max-down=399 %s 2>&1 | FileCheck %s --check-prefix=BUDGET
// BUDGET: agree: on sim with GP_PROFILE, bytes_to_host is {{[0-9]+}}, over the budget of 399
#include <stdio.h>
#include <stdlib.h>

float a[101];
float *before = a, *after = a + 1;

int main(void)
{
#pragma gp offload
    for (int i = 0; i < 100; i++)
        a[i] = i;
#if defined DIFFER && defined __GPCC__
    a[50] += 0.1f;
#endif
#if defined UNPROFILED && defined __GPCC__
    a[50] += getenv("GP_DEVICE") && !getenv("GP_PROFILE");
#endif
#ifdef OVERLAP
#pragma gp offload
    for (int i = 0; i < 100; i++)
        after[i] = before[i] / 2 + 1;
#endif
    float sum = 0;
    for (int i = 0; i < 100; i++)
        sum += a[i];
    printf("%.8e\n", sum);
}
