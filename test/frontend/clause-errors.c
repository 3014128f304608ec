// A clause's expressions are checked in their scope.
// RUN: not %lower | FileCheck %s --implicit-check-not=error: --implicit-check-not=@offload
void f(int n, int *a, double x)
{
    // CHECK: :[[@LINE+1]]:27: error: use of undeclared identifier 'm'
#pragma gp offload in(a[0:m])
    for (; n; n--) ;
    // CHECK: :[[@LINE+1]]:{{.*}} error: expected expression
#pragma gp offload if(n +)
    for (; n; n--) ;
    // CHECK: :[[@LINE+2]]:23: error: 'n' has type 'int', but a section needs an array or a pointer
    // CHECK: :[[@LINE+1]]:27: error: a section's count must be an integer, but 'x' has type 'double'
#pragma gp offload in(n[0:x])
    for (; n; n--) ;
    // CHECK: :[[@LINE+1]]:28: error: expected a variable or a member
#pragma gp offload private(n + 1)
    for (; n; n--) ;
    // CHECK: :[[@LINE+2]]:44: error: cannot reduce 'x' with '^': it holds 'double'
    // CHECK: :[[@LINE+1]]:44: error: 'x' is in two clauses
#pragma gp offload private(x) reduction(^: x)
    for (; n; n--) ;
    // CHECK: :[[@LINE+3]]:26: error: a block has at most 1024 threads, but this one would have 2048
    // CHECK: :[[@LINE+2]]:43: error: 'collapse' needs a constant
    // CHECK: :[[@LINE+1]]:51: error: the size in 'grid' must be at least 1, but is 0
#pragma gp offload block(64, 32) collapse(n) grid(0)
    for (; n; n--) ;
}
