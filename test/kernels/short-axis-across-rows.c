// A short inner loop that shares the axis x runs each iteration once, also where an array lies across the rows.
// RUN: %agree -fgp-info %s 2>&1 | FileCheck %s
// CHECK: 'i' and 'j' share the axis x
#include <stdio.h>

static int own[100 * 16], across[16 * 100];

static void add(int n)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 16; j++)
            if (across[j * n + i] % 3)
                own[i * 16 + j] = 2 * own[i * 16 + j] + 1;
}

int main(int argc, char **argv)
{
    long sum = 0;
    for (int k = 0; k < 1600; k++)
        across[k] = k;
    add(99 + argc);
    for (int k = 0; k < 1600; k++)
        sum += own[k] * k;
    printf("%ld\n", sum);
}
