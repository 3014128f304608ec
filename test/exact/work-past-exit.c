// Iterations after the one that ends the program may meet any data, and must neither crash nor hang.
// RUN: %agree --host-allowed %s -- divide
// RUN: %gpcc -O2 -fgp-sim %s -o %t
// RUN: for device in sim host; do for kind in follow index spin; do \
// RUN:   env GP_DEVICE=$device OMP_NUM_THREADS=4 %t $kind | FileCheck %s || exit; done; done
// CHECK: end of data at 4999
#include <stdio.h>
#include <stdlib.h>

enum { N = 20000, END = N / 4 - 1 };
static int count[N], slot[N], *row[N], out[N];

int main(int argc, char **argv)
{
    const int kind = argv[1][0];
    for (int i = 0; i < N; i++)
        slot[i] = i < END ? i % 4 : 1 << 30;
    for (int i = 0; i < END; i++)
        count[i] = i + 1, row[i] = count + i;
    count[END] = -1;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        if (count[i] < 0) {
            printf("end of data at %d\n", i);
            exit(0);
        }
        int table[4] = {i, 2, 3, 4}, steps = 0;
        if (kind == 's')
            for (unsigned long v = count[i]; v != 1; steps++)
                v = v % 2 ? 3 * v + 1 : v / 2;
        out[i] = kind == 'd' ? 1000 / count[i] : kind == 'f' ? *row[i] : kind == 'i' ? table[slot[i]] : steps;
    }
    return out[0];
}
