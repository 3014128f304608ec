// An assertion is an 'if' around a call.
// RUN: %lower | FileCheck %s
#include <assert.h>

void f(int n)
{
    // CHECK: if (><int> n 0<int>)
    // CHECK: (call<void> __assert_fail (decay<char *> "n > 0\000")
    assert(n > 0);
}
