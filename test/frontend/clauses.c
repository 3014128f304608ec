// Every clause is kept with its text.
// RUN: %lower | FileCheck %s
struct grid { double *cells; };

void f(int n, double a[n][n], struct grid *g, int t, long sum)
{
    // CHECK: @offload in(a[0:n]) in(g->cells[n > 1 ? 1 : 0:n - 1]) private(t) reduction(+: sum) collapse(2) block(32, n) grid(4) if(f && n > 9)
#pragma gp offload if(f && n > 9) in(a[:n], g->cells[n > 1 ? 1 : 0:n - 1]), private(t) reduction(-: sum) \
    collapse(1 + 1) block(32, n) grid(4)
    for (int i = 0; i < n; i++)
        sum += t = a[i][0];
}
