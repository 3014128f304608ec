// A time loop of tiny kernels, which a GPU gets as graphs, with swaps, probes and a source that changes.
// RUN: %agree %s
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: remark: launches that are brief, {{.*}} go as a CUDA graph
#include <stdio.h>

enum {
    CELLS = 40,
    STEPS = 3001
};

unsigned first[CELLS], second[CELLS];

int main(void)
{
    unsigned *now = first, *next = second;
    for (int step = 0; step < STEPS; step++) {
        unsigned source = step / 700 + 1;
#pragma gp offload
        for (int i = 1; i < CELLS - 1; i++)
            next[i] = now[i - 1] * 3 + now[i] + now[i + 1] * 5 + source;
        unsigned *spare = now;
        now = next;
        next = spare;
        if (step % 1111 == 0)
            printf("%u\n", now[CELLS / 2]);
    }
    printf("%u %u\n", now[1], next[CELLS - 2]);
}
