// Neighbouring loops with matching headers become one kernel, through calls and at every size.
// RUN: %gpcc -fgp-info --emit-cuda %s 2>&1 >%t.cu | FileCheck %s
// RUN: FileCheck --check-prefix=CUDA %s < %t.cu
// RUN: %agree --exact %s
// RUN: %gpcc -fgp-sim %s -o %t && env GP_DEVICE=sim GP_PROFILE=1 %t 2>&1 | FileCheck --check-prefix=PROFILE %s
// CUDA: void lines_line_{{[0-9]+}}_fused_1(
// CUDA: b[i] = a[i] + 1
// CUDA: sum += b[i] * b[i]
// CUDA: gp::reduce
// PROFILE: 5 on the device: it is fused with the loop on line
#include <stdio.h>
#include <stdlib.h>

static long dot(int n, const long *x, const long *y)
{
    long sum = 0;
#pragma gp offload
    // CHECK-DAG: :[[@LINE+1]]:5: remark: called from line {{[0-9]+}}, this loop is fused with the one on line
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

static long lines(int n, const long *a, long *b)
{
#pragma gp offload
    for (int i = 0; i < n; i++) {
        b[i] = a[i] + 1;
        if (i % 3)
            continue;
        b[i] *= 2;
    }
    return 7 + dot(n, b, b);
}

static void planes(int n, int m, long *a, long *b)
{
    int i, j;
#pragma gp offload
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++)
            a[i * m + j] += i - j;
    int shift = n % 4;
    shift++;
#pragma gp offload
    // CHECK-DAG: :[[@LINE+1]]:5: remark: this loop is fused with the one on line [[@LINE-6]]
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++)
            b[i * m + j] = a[i * m + j] << shift;
}

int main(void)
{
    static const int sizes[] = {1, 2, 33, 257, 1031};
    long *a = calloc(1031 * 37, sizeof *a), *b = calloc(1031 * 37, sizeof *b);
    for (int k = 0; k < 5; k++) {
        for (int i = 0; i < 1031 * 37; i++)
            a[i] = i % 11 + k;
        planes(sizes[k], 37, a, b);
        printf("%ld\n", b[sizes[k] * 37 - 1]);
        printf("%ld\n", lines(sizes[k], a, b));
    }
}
