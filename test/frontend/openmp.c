// Under -fopenmp, OpenMP's pragmas are recorded and lend their clauses, in either order.
// RUN: %lower -fopenmp | FileCheck %s
// RUN: %lower | FileCheck %s --check-prefix=OFF --implicit-check-not=@omp --implicit-check-not=omp-
int seed;
#pragma omp threadprivate(seed)

// OFF: function f
void f(int n, int t, long sum, int *bins)
{
    // CHECK: @omp "omp parallel for"
    // CHECK-NEXT: @offload omp-private(t)
#pragma omp parallel for schedule(static) private(t)
#pragma gp offload
    for (int i = 0; i < n; i++)
        t = i;
    // CHECK: @offload reduction(+: sum) omp-reduction(+: bins[0<long> : (unsupported<long> "a bound in OpenMP's clause")]){{$}}
#pragma gp offload reduction(+: sum)
#pragma omp parallel for reduction(+: sum, bins[:n])
    for (int i = 0; i < n; i++)
        sum += bins[i % 2]++;
    seed++;
    // CHECK: unsupported "'#pragma omp barrier'"
#pragma omp barrier
}
// CHECK: variable seed<int> external defined thread
