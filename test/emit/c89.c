/* The host's code is accepted in the strictest dialect.
   RUN: %round_trip agree %s %t -std=c89
   RUN: %round_trip agree %s %t -std=c89 -pedantic-errors
*/
#include "Inputs/kernel.h"

struct pair { int inline, restrict; };

static int next(state)
int *state;
{
    return ++*state;
}

KERNEL(kernel)
{
    int typeof = 0, asm, *p = memory;
    struct pair pair = {1, 2};
    for (asm = 0; asm < 3; asm++) {
        double x = 0.1 * asm;
        p[next(&typeof)] = next(&typeof);
        SHOW_REAL(x + pair.restrict + p[asm]);
    }
}
