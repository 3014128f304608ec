// Sums in an iteration's own bin need no atomics, and keep their order. A count beyond the room is noticed.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck --implicit-check-not=atomically %s
// RUN: %agree --exact %s
// RUN: %agree --exact --host-allowed %s -- overfull
#include <stdio.h>

enum {
    BINS = 20,
    ROOM = 16
};

static int filled[BINS];
static double felt[BINS * ROOM + 8];

int main(int argc, char **argv)
{
    for (int b = 0; b < BINS; b++)
        filled[b] = b % (ROOM + 1) + 3 * (argc > 1);
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded: 'b' on y, 'k' in order in each thread, 'me' on x
    for (int b = 0; b < BINS; b++)
        // CHECK: remark: a test at run time leaves the loop to the host if 'me' runs past the room of its bin
        for (int k = 0; k < 9; k++)
            for (int me = b * ROOM; me < b * ROOM + filled[b]; me++)
                felt[me] += 1.0 / (1 + me + k * b);
    for (int s = 0; s < BINS * ROOM; s += 3)
        printf("%a\n", felt[s]);
}
