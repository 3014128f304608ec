// A thread fetches neighbouring small elements in one load, where their address allows it.
// RUN: %gpcc -fgp-info --emit-cuda %s 2>&1 >%t.cu | FileCheck %s
// RUN: FileCheck --check-prefix=CUDA %s < %t.cu
// RUN: %agree --exact %s
// CUDA: struct __attribute__((aligned(16))) [[BATCH:[a-z_0-9]+]] {
// CUDA: = *([[BATCH]] *)
#include <stdio.h>
#include <stdlib.h>

static void scan(int n, const unsigned char *bytes, const short *weights)
{
    long sum = 0;
    int best = -1, where = -1;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: each thread takes {{.*}}; 'bytes', 'weights' come in wide loads
    for (int i = 0; i < n; i++) {
        sum += bytes[i] * weights[i];
        if (bytes[i] >= best) {
            best = bytes[i];
            where = i;
        }
    }
    printf("%ld %d %d\n", sum, best, where);
}

int main(void)
{
    static const int sizes[] = {1, 15, 16, 17, 4099, 300007};
    unsigned char *bytes = malloc(300100);
    short *weights = malloc(300100 * sizeof *weights);
    for (int i = 0; i < 300100; i++) {
        bytes[i] = i * 7919L % 251;
        weights[i] = i % 1001 - 500;
    }
    for (int k = 0; k < 6; k++) {
        scan(sizes[k], bytes, weights);
        scan(sizes[k], bytes + 1, weights);
        scan(sizes[k], bytes + 16, weights + 3);
    }
}
