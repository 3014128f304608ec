// The stages of a transform stay in order, though no subscript in them is affine.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

static double a[256];

static void butterfly(int first, int second)
{
    const double sum = a[first] + a[second];
    a[second] = a[first] - 2 * a[second];
    a[first] = sum;
}

int main(void)
{
    for (int i = 0; i < 256; i++)
        a[i] = i * 7 % 13;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order on the host
    for (int stage = 0; stage < 8; stage++) {
        const int half = 1 << stage;
        for (int group = 0; group < 256; group += 2 * half)
            for (int j = group; j < group + half; j++)
                butterfly(j, j + half);
    }
    printf("%g %g\n", a[3], a[200]);
}
