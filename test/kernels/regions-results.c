// A loop reads what the one before has reduced from the device's memory. The host gets the same values.
// RUN: %gpcc -fgp-info --emit-cuda %s 2>&1 >%t.cu | FileCheck %s
// RUN: FileCheck --check-prefix=CUDA %s < %t.cu
// RUN: %agree --exact %s
// CUDA: double sum{{.*}} = sum{{.*}} + *(double *)(earlier_results + 0);
#include <math.h>
#include <stdio.h>

static double x[5003];

static void run(int n, double least)
{
    double sum = 0.5, largest = least;
    int where = -1, i;
#pragma gp offload
    for (i = 0; i < n; i++)
        sum += x[i] * x[i];
    int length = sqrt(sum);
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: this loop reads the reduced 'sum' on the device
    for (i = 0; i < n; i++)
        if (x[i] * length > largest) {
            largest = x[i] * length;
            where = i;
        }
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: this loop reads the reduced 'largest' on the device
    for (i = 0; i < n; i++)
        x[i] = x[i] / largest + where + length;
    printf("%.1f %d %.1f %d %.17g\n", sum, length, largest, where, x[n / 2]);
}

int main(void)
{
    static const int sizes[] = {0, 1, 31, 258, 5003};
    for (int k = 0; k < 10; k++) {
        for (int i = 0; i < 5003; i++)
            x[i] = i * 37 % 101;
        run(sizes[k / 2], k % 2 ? 1e9 : 1);
    }
}
