// A reduction folds all threads in order, whatever the shape of the grid and the size of the record.
// RUN: %round_trip run %s %t 1 1 | FileCheck %s -DCOUNT=1
// RUN: %round_trip rerun %s %t 1 45 | FileCheck %s -DCOUNT=45
// RUN: %round_trip rerun %s %t 7 32 3 | FileCheck %s -DCOUNT=672
// RUN: %round_trip rerun %s %t 75 33 | FileCheck %s -DCOUNT=2475
// RUN: sed 's/ROOM 1$/ROOM 400/; s|"Inputs|"%S/Inputs|' %s >%t.large.c
// RUN: %round_trip run %t.large.c %t 5 100 | FileCheck %s -DCOUNT=500
#include "Inputs/kernel.h"

#define ROOM 1

struct run { short begin, end; char in_order[ROOM]; };

static void combine(struct run *into, struct run *from)
{
    into->in_order[0] &= from->in_order[0] && into->end == from->begin;
    into->end = from->end;
}

KERNEL(kernel)
{
    struct run mine = {thread_rank(), thread_rank() + 1, {1}};
    reduce(&mine, status);
}

KERNEL(report)
{
    struct run *total = status.result;
    // CHECK: 0 to [[COUNT]], in order 1, blocks done 0
    printf("%d to %d, in order %d, blocks done %u\n", total->begin, total->end, total->in_order[0],
           *status.blocks_done);
}
