// gcc computes with a bit-field wider than an int in that very width.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    int one = *(int *)memory + 1;
    struct { unsigned long key : 40, other : 48; long count : 40; } r = {-one, 5, -one};
    SHOW(r.key + 1), SHOW(r.key << 8), SHOW(~r.key), SHOW(-r.other), SHOW(r.key * r.key), SHOW(r.key + 1L);
    SHOW(r.other - r.key), SHOW(r.count >> 3), SHOW(r.key == -1), SHOW(r.count < 0u);
}
