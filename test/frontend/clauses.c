// Every clause is kept, with its expressions as IR.
// RUN: %lower | FileCheck %s
struct grid { double *cells; };

void f(int n, double a[n][n], struct grid *g, int t, long sum)
{
    // CHECK: @offload in(a[0<long> : n]) in((member<double *> .cells (deref<grid> g))[(choose<int> {{.*}}) : (-<int> n 1<int>)])
    // CHECK-SAME: private(t) reduction(+: sum) collapse(2) block(32<int> n) grid(4<int>) if((&&<int> {{.*}} (><int> n 9<int>)))
#pragma gp offload if(f && n > 9) in(a[:n], g->cells[n > 1 ? 1 : 0:n - 1]), private(t) reduction(-: sum) \
    collapse(1 + 1) block(32, n) grid(4)
    for (int i = 0; i < n; i++)
        sum += t = a[i][0];
}
