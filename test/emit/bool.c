// _Bool holds 0 or 1 whatever is stored, and allows what C++'s bool does not.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"
#include <stdbool.h>

static bool same(bool value)
{
    return value;
}

KERNEL(kernel)
{
    int one = *(int *)memory + 1, at = 0;
    bool b = 256 * one, flags[3] = {0.5 * one, memory, 2};
    struct { bool bit : 1, whole; } record = {2 * one, 0};
    SHOW(b), SHOW(flags[0] + flags[1] + flags[2]), SHOW(+record.bit), SHOW(same(1L << 40)), SHOW(same(1e-300));
    SHOW(b++), SHOW(b), SHOW(b--), SHOW(b), SHOW(b--), SHOW(b), SHOW(--b), SHOW(++b);
    SHOW(b += 255), SHOW(b &= 2), SHOW(b |= 4), SHOW(b *= 0.25), SHOW(b <<= 8), SHOW(b >>= 1), SHOW(b ^= 2);
    SHOW(~b), SHOW(-b), SHOW(b == 2), SHOW(b + b), SHOW(record.bit--), SHOW(record.whole -= 3);
    SHOW(flags[at++]--), SHOW(at), SHOW(flags[0]);
    switch (b) {
    case 1:
        SHOW(1);
        break;
    case 2:
        SHOW(2);
    }
    switch (one > 0) {
    case 1:
        SHOW(1);
        break;
    case -1:
        SHOW(2);
    }
}
