// A checked access stops the thread unless all its bytes are inside the bounds.
// RUN: %round_trip run %s %t | FileCheck %s
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    // CHECK: 11 is inside
    // CHECK-NEXT: fault 1, value 7
    for (int i = 11;; i++) {
        *(double *)check((double *)memory + i, bounds, status) = 1;
        printf("%d is inside\n", i);
    }
}
