// Bit-fields have gcc's layout, and are promoted by their width.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"

enum level { LOW, HIGH = 3 };
struct bits {
    unsigned small : 3;
    int negative : 5;
    unsigned : 2;
    unsigned crossing : 30;
    unsigned full : 32;
    int : 0;
    char letter : 4;
    enum level level : 2;
    unsigned long narrow_long : 20;
    long wide : 40;
    unsigned short last : 9;
};

KERNEL(kernel)
{
    int one = *(int *)memory + 1, at = 0;
    struct bits *b = memory, start = {13 * one, 20 * one, .full = -one, .level = HIGH};
    b->small = 13, b->negative = 20 * one, b->crossing = -one, b->full = 5, b->letter = 9, b->level = HIGH;
    b->narrow_long = 7, b->wide = -5 * one, b->last = 1000;
    for (int i = 0; i < (int)sizeof *b; i++)
        SHOW(((unsigned char *)memory)[i]);
    SHOW(+start.small), SHOW(+start.negative), SHOW(+start.full), SHOW(+start.level), SHOW(+start.wide + 0L);
    SHOW(b->small - 6), SHOW(b->full - 6), SHOW(b->narrow_long - 8), SHOW(-b->crossing), SHOW(~b->level);
    SHOW(b->small > -1), SHOW(b->small / -2), SHOW((unsigned)b->small - 6), SHOW(b->wide * 3L);
    SHOW((one ? b->small : b->crossing) - 6), SHOW((unsigned long)b->wide << 8);
    SHOW(one ? b->small : -1), SHOW((one ? b->small : b->small) - 6), SHOW((one, b->small) - 6);
    SHOW((b->small = 9) - 2), SHOW((b->small += 15) - 1), SHOW((int)b->small-- - 1), SHOW(++b->small - 1);
    SHOW(+(b->negative /= -2)), SHOW(+(b->last *= 0.7)), SHOW(+(b[at++].crossing >>= 3)), SHOW(at);
    b->small = 6;
    SHOW(+(b->small /= -2)), SHOW(+(b->negative <<= 2)), SHOW(+(b->narrow_long /= -1));
    printf("%d %u %ld\n", b->negative, b->full, (long)b->wide);
}
