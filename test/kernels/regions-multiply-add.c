// A kernel does not work out a multiply-add of the host code again: fused, it would round differently.
// RUN: %agree --exact -ffp-contract=fast %s
// RUN: %gpcc -ffp-contract=fast -fgp-info --emit-cuda %s 2>&1 >%t.cu | not grep "reads the reduced"
#include <stdio.h>

static double values[100];

int main(void)
{
    int count = 0;
#pragma gp offload
    for (int i = 0; i < 100; i++)
        count += values[i] == 0 && i < 10;
    double excess = count * 0.1 - 1;
#pragma gp offload
    for (int i = 0; i < 100; i++)
        values[i] = excess;
    printf("%d\n", values[7] == excess);
}
