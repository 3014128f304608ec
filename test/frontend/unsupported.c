// What the IR cannot express is named in the user's words.
// RUN: %lower | FileCheck %s
#include <stdatomic.h>

atomic_int count;
void release(int *);
__attribute__((weak)) int hook(void) { return 0; }

int f(int (*callback)(int), long double wide, int n)
{
    // CHECK: "a call through a pointer"
    callback(n);
    // CHECK: "a value of type 'long double'"
    n = wide;
    // CHECK: "an atomic operation"
    atomic_load(&count);
    // CHECK: "inline assembly"
    __asm__("");
    // CHECK: "a call of 'hook', which is weak
    hook();
    // CHECK: "a jump out of a '({ ... })'"
    ({ if (n) return 1; });
    // CHECK: "a variable with a 'cleanup' attribute"
    // CHECK-NEXT: return
    int held __attribute__((cleanup(release))) = 0;
    return 0;
}
