// Rows that a time loop fills one by one share a device copy, and so come back in one download.
// RUN: %gpcc -O2 -fgp-sim %s -o %t
// RUN: env GP_DEVICE=sim GP_PROFILE=%t.json %t | FileCheck %s
// RUN: FileCheck --check-prefix=PROFILE %s < %t.json
// CHECK: 22100
// PROFILE: "array": "history",{{[[:space:]]*}}"count": 1,
#include <stdio.h>

enum { SIZE = 50 };
static double history[SIZE][SIZE];

int main(void)
{
    for (int step = 0; step < SIZE; step++) {
#pragma gp offload
        for (int at = step; at < SIZE; at++)
            history[step][at] = step + 1;
    }
    double total = 0;
    for (int step = 0; step < SIZE; step++)
        for (int at = 0; at < SIZE; at++)
            total += history[step][at];
    printf("%g\n", total);
}
