// Once auto has seen a tiny loop, such loops run without a call to the runtime.
// RUN: %gpcc -O2 %s -Wl,--wrap=gpcc_offload -o %t && %t | FileCheck %s
// CHECK: 1 call, 3000
#include <stdio.h>

static int calls;
int __real_gpcc_offload(const void *call);

int __wrap_gpcc_offload(const void *call)
{
    calls++;
    return __real_gpcc_offload(call);
}

int main(int argc, char **argv)
{
    int counts[4] = {0};
    for (int step = 0; step < 1000; step++)
#pragma gp offload
        for (int i = 0; i < 3 + argc; i++)
            counts[i] += i;
    printf("%d call, %d\n", calls, counts[3]);
}
