// Only a flag that allows reassociation lets a scan of reals be regrouped.
// RUN: %gpcc -O2 -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=EXACT
// RUN: %gpcc -Ofast -fno-associative-math -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=EXACT
// RUN: %gpcc -O2 -fassociative-math -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=FREE
// RUN: %agree -ffast-math -fgp-info %s 2>&1 | FileCheck %s --check-prefix=FREE
// EXACT: scan over 'i': one thread works out the running values in order
// FREE: scan over 'i': one pass finds the totals of its pieces
#include <stdio.h>

enum { N = 9001 };
static double sums[N];

int main(void)
{
    double sum = 0;
#pragma gp offload
    for (int i = 0; i < N; i++)
        sums[i] = sum += i % 7 * 0.1;
    printf("%.12e %.12e\n", sums[N / 2], sum);
}
