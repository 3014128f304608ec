// C that only gcc accepts spoils its own statement and what depends on it, and no more.
// RUN: %lower | FileCheck %s
enum { FIRST = (int)2.0f32, SECOND };
struct __attribute__((scalar_storage_order("big-endian"))) packet { int length; };
int twice(int n) { return 2 * n; }

void f(int *a)
{
    // CHECK: declare n<int> addressed = (unsupported<int> "code that gpcc cannot read
    int n = 1.0f32;
    // CHECK-NEXT: "a use of 'SECOND', whose declaration gpcc cannot read"
    a[0] = SECOND;
    // CHECK-NEXT: "a use of 'packet', whose declaration gpcc cannot read"
    a[1] = ((struct packet *)a)->length;
    // CHECK-NEXT: "the nested function 'twice'"
    int twice(int k) { return n += k; }
    // CHECK-NEXT: "a use of 'twice', whose declaration gpcc cannot read"
    twice(1);
    // CHECK-NEXT: @offload
    // CHECK-NOT: unsupported
#pragma gp offload
    for (int i = 0; i < 9; i++)
        a[i] = i;
}
