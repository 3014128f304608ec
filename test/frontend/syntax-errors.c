// Each faulty directive is an error at its cause, all in one run.
// RUN: not %lower | FileCheck %s --implicit-check-not=error: --implicit-check-not=@offload
void f(int n, int *a)
{
    // CHECK: :[[@LINE+1]]:12: error: unknown directive 'ofload'; did you mean 'offload'?
#pragma gp ofload
    // CHECK: :[[@LINE+1]]:20: error: unknown clause 'privat'; did you mean 'private'?
#pragma gp offload privat(n)
    // CHECK: :[[@LINE+1]]:20: error: unknown clause 'copyin'; did you mean 'in'?
#pragma gp offload copyin(a)
    // CHECK: :[[@LINE+1]]:{{.*}} error: expected 'offload', 'resident' or 'routine' at the end of the line
#pragma gp
    // CHECK: :[[@LINE+1]]:28: error: expected ']' before ')'
#pragma gp offload in(a[0:n)
    // CHECK: :[[@LINE+1]]:23: error: expected an expression before ')'
#pragma gp offload in()
    // CHECK: :[[@LINE+1]]:29: error: a section has one dimension
#pragma gp offload in(a[0:n][0:n])
    // CHECK: :[[@LINE+1]]:30: error: expected one of + * min max
#pragma gp offload reduction(n)
    // CHECK: :[[@LINE+1]]:28: error: this clause is given twice
#pragma gp offload grid(1) grid(2)
    // CHECK: :[[@LINE+1]]:21: error: '#pragma gp resident' takes no clauses
#pragma gp resident in(a)
    for (int i = 0; i < n; i++)
        a[i] = i;
}
