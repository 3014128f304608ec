// gcc promotes the old value of a bit-field by its width.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    struct { unsigned small : 3; } *bits = memory;
    SHOW(bits->small++ - 1);
}
