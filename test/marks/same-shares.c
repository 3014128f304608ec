// Loops that count on each thread's share stay with the team. Loops beside them with private temporaries do not.
// RUN: %agree -fgp-marks=openmp -fopenmp --sequential-allowed -fgp-info %s 2>&1 | FileCheck %s
#include <omp.h>
#include <stdio.h>

int main(void)
{
    long a[300], partial[3], held, next = 5;
#pragma omp parallel num_threads(3) private(held)
    {
        const int me = omp_get_thread_num();
        long running = 0, offset = 0;
        // CHECK: :[[@LINE+2]]:9: remark: loop offloaded
#pragma omp for
        for (int i = 0; i < 300; i++) {
            held = i % 7;
            a[i] = held * held;
        }
        // CHECK: :[[@LINE+1]]:1: remark: {{.*}} what earlier ones of the same thread left in 'running'
#pragma omp for schedule(static)
        for (int i = 0; i < 300; i++)
            a[i] = running += a[i];
        partial[me] = running;
#pragma omp barrier
        for (int before = 0; before < me; before++)
            offset += partial[before];
        // CHECK: :[[@LINE+1]]:1: remark: {{.*}} each thread's own 'offset'
#pragma omp for schedule(static)
        for (int i = 0; i < 300; i++)
            a[i] += offset;
    }
    // CHECK: :[[@LINE+1]]:1: remark: {{.*}} what earlier ones of the same thread left in 'next'
#pragma omp parallel for firstprivate(next) num_threads(2)
    for (int i = 0; i < 300; i++)
        a[i] += next++;
    printf("%ld %ld\n", a[150], a[299]);
}
