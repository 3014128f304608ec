// A real becomes the integer that x86 gives, also where a GPU would saturate.
// RUN: %round_trip agree %s %t
// RUN: FileCheck %s <%t.cu
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    const double values[] = {0.9, -0.9, -1, 300.5, -70000.5, 3e9, -3e9, 5e9, 1e19};
    for (int i = 0; i < 9; i++) {
        volatile double x = values[i];
        // CHECK: unsigned char byte = gp::to_integer<unsigned char>(x);
        unsigned char byte = x;
        SHOW(byte), SHOW((short)x), SHOW((int)x), SHOW((unsigned)x), SHOW((long)x), SHOW((unsigned long)x);
        SHOW((int)(float)x), SHOW((unsigned)(float)x), SHOW(byte += x);
    }
}
