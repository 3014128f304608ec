// A stencil with halos, a sum, a maximum with its place and a histogram stream through a small device.
// RUN: env GP_MEMORY_LIMIT=256K %agree --exact %s
// RUN: %gpcc -fgp-sim -fno-gp-resident %s -o %t
// RUN: env GP_MEMORY_LIMIT=256K GP_DEVICE=sim GP_PROFILE=1 %t 2>&1 | FileCheck %s
// CHECK: 3 on the device: its data exceeds device memory, so it is streamed through in slices
// CHECK: note: this loop copied the same arrays in and out 3 times, because they do not all fit
#include <stdio.h>

enum {
    ROWS = 503,
    COLUMNS = 301
};

static unsigned grids[2][ROWS][COLUMNS], bins[16];

int main(void)
{
    unsigned(*old)[COLUMNS] = grids[0], (*new)[COLUMNS] = grids[1];
    for (unsigned i = 0; i < ROWS; i++)
        for (unsigned j = 0; j < COLUMNS; j++)
            old[i][j] = (i * COLUMNS + j) * 2654435761u;
    for (int step = 0; step < 3; step++) {
        unsigned sum = 0, most = 0;
        int where = -1;
#pragma gp offload
        for (int i = 2; i < ROWS - 1; i++)
            for (int j = 1; j < COLUMNS - 1; j++) {
                const unsigned value = old[i - 2][j] + 3 * old[i + 1][j] + (old[i][j - 1] ^ old[i][j + 1]);
                new[i][j] = value;
                sum += value;
                bins[value >> 28]++;
                if (value > most) {
                    most = value;
                    where = i;
                }
            }
        printf("%u %u %d %u\n", sum, most, where, bins[5]);
        unsigned(*spare)[COLUMNS] = old;
        old = new;
        new = spare;
    }
}
