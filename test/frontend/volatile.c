// Volatile and atomic accesses are marked, through an array parameter too.
// RUN: %lower | FileCheck %s
struct state { _Atomic int count; };

void f(volatile int flags[], struct state *state)
{
    // CHECK: (deref<volatile int> (offset
    flags[1] = 0;
    // CHECK: (member<volatile int> .count
    state->count++;
}
