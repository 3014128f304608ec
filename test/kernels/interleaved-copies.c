// The threads of a warp interleave their copies of a large work array. The last iteration's values survive.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

static unsigned draws[3000], totals[70];

static void draw(unsigned state, unsigned *to, int count)
{
    for (int d = 1; d <= count; d++)
        to[d] = state = state * 1664525 + 1013904223;
}

static void run(int batches, int count)
{
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: the threads' copies of 'draws' are interleaved; the threads' copies of 'sized'
    for (int batch = 0; batch < batches; batch++) {
        unsigned short sized[count];
        draw(batch, draws + 4, count);
        sized[0] = 1;
        for (int d = 1; d < count; d++)
            sized[d] = sized[d / 2] * sized[d - 1] + draws[4 + d];
        totals[batch] = sized[count - 1];
    }
}

int main(void)
{
    run(70, 90);
    run(3, 40);
    for (int i = 0; i < 70; i++)
        printf("%u %u\n", totals[i], draws[i + 30]);
}
