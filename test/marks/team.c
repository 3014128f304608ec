// One thread launches a loop that 'omp for' shares out, and the team sees all that it leaves.
// RUN: %agree -fopenmp --sequential-allowed %s | FileCheck %s
// RUN: %gpcc -fopenmp -fgp-sim -fgp-info %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: env GP_DEVICE=sim GP_VERIFY=1 %t | FileCheck %s
// CHECK: threads 3, tallied 2000, seen 8991000
#include <omp.h>
#include <stdio.h>

int main(void)
{
    int tally[3][10] = {{0}}, threads = 0, tallied = 0;
    long sum = 0, seen = 0;
#pragma omp parallel num_threads(3) default(none) shared(tally, threads, sum, seen)
    {
        // REMARK: :[[@LINE+1]]:24: remark: the parallel region on line [[@LINE-1]] keeps its team{{.*}} 'omp_get_thread_num'
        const int me = omp_get_thread_num();
        for (int round = 1; round <= 2; round++) {
#pragma omp for reduction(+ : sum)
#pragma gp offload
            for (int i = 0; i < 1000; i++) {
                tally[me][i * 7 % 10]++;
                sum += 2 * i;
            }
#pragma omp atomic
            seen += sum;
#pragma omp barrier
        }
#pragma omp atomic
        threads++;
    }
    for (int k = 0; k < 30; k++)
        tallied += tally[k / 10][k % 10];
    printf("threads %d, tallied %d, seen %ld\n", threads, tallied, seen);
}
