// A loop that cannot be offloaded stays gcc's, with a remark and no warning. A mark of ours inside it counts.
// RUN: %agree -fgp-marks=openmp -fopenmp --sequential-allowed -Wall -Werror %s 2>&1 | FileCheck %s --check-prefix=QUIET
// RUN: %gpcc -fgp-marks=openmp -fopenmp -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// QUIET-NOT: {{warning|remark}}
// QUIET: threads 3, last 4, carried 4950
#include <omp.h>
#include <stdio.h>

int main(void)
{
    int who[90], rows[3][100], last = 4, carried = 0;
    // CHECK: :[[@LINE+1]]:1: remark: this loop stays as gcc compiles it: it uses 'omp_get_thread_num'
#pragma omp parallel for num_threads(3) schedule(static)
    for (int i = 0; i < 90; i++)
        who[i] = omp_get_thread_num();

    // CHECK: :[[@LINE+1]]:1: remark: this loop stays as gcc compiles it
#pragma omp parallel for num_threads(1)
    for (int row = 0; row < 3; row++) {
        const int size = omp_get_num_threads();
        // CHECK: :[[@LINE+2]]:9: remark: loop offloaded
#pragma gp offload
        for (int i = 0; i < 100; i++)
            rows[row][i] = i * size;
    }

    // CHECK: :[[@LINE+1]]:1: remark: this loop stays as gcc compiles it: it sets 'last', which is used later
#pragma omp target teams distribute
    for (int i = 0; i < 90; i++)
        last = who[i];

    int mine[100];
#pragma omp parallel private(mine) num_threads(2)
    {
        // CHECK: :[[@LINE+1]]:1: remark: {{.*}} it uses each thread's own 'mine'
#pragma omp for schedule(static)
        for (int i = 0; i < 100; i++)
            mine[i] = rows[2][i];
#pragma omp for schedule(static) reduction(+ : carried)
        for (int i = 0; i < 100; i++)
            carried += mine[i] + (omp_get_wtime() < 0);
    }
    printf("threads %d, last %d, carried %d\n", who[89] + 1, last, carried);
}
