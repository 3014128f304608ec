// A store to a bit-field leaves alone the plain members in its word, which may be another thread's.
// RUN: %round_trip agree %s %t
// RUN: FileCheck %s <%t.cu
#include "Inputs/kernel.h"

struct cell { char before; unsigned count : 3; int level : 11; char after; unsigned apart : 9; };

KERNEL(kernel)
{
    struct cell *cell = memory;
    int at = 0;
    cell->before = cell->after = -1;
    // CHECK: gp::store_bits<unsigned, 8, 3>(cell, /* count */ 13);
    cell->count = 13;
    // CHECK: cell->apart = 5;
    cell->apart = 5;
    SHOW((cell->count = 14) - 7), SHOW(+(cell->level = 1500)), SHOW((int)cell[at++].count++ - 7);
    SHOW(+(cell->level /= 3)), SHOW(at), SHOW(*(long *)memory);
}
