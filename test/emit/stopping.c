// exit, abort and a failed assertion stop the thread and say why.
// RUN: %round_trip run %s %t 1 1 | FileCheck %s --check-prefix=EXIT
// RUN: %round_trip rerun %s %t 1 2 | FileCheck %s --check-prefix=ABORT
// RUN: %round_trip rerun %s %t 1 3 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: not %round_trip host %s %t -DHOST 2>&1 | FileCheck %s --check-prefix=HOST
#include "Inputs/kernel.h"
#include <assert.h>
#include <stdlib.h>

KERNEL(kernel)
{
#ifdef HOST
    int threads = 3;
#else
    int threads = block_size(0);
#endif
    // EXIT: fault 2, value 42
    if (threads == 1)
        exit(42);
    // ABORT: fault 3
    if (threads == 2)
        abort();
    // ASSERT: stopping.c:[[@LINE+3]]: kernel: Assertion `threads % 3 != 0' failed.
    // ASSERT-NOT: Assertion
    // HOST: stopping.c:[[@LINE+1]]: kernel: Assertion `threads % 3 != 0' failed.
    assert(threads % 3 != 0);
}
