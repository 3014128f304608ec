// A pointer that is misaligned before the loop starts keeps that run off the device.
// RUN: %agree --host-allowed -fno-strict-aliasing %s
// RUN: %gpcc -O2 -fgp-sim %s -o %t && env GP_DEVICE=sim GP_PROFILE=%t.json %t && FileCheck %s <%t.json
// CHECK: "device_runs": 1
// CHECK: "device_runs": 1
#include <stdio.h>
#include <stdlib.h>

enum { N = 400 };
static const long *rows[N];

int main(void)
{
    char *bytes = malloc(8 * N + 8);
    for (int i = 0; i < 8 * N + 8; i++)
        bytes[i] = i % 8 == 0;
    for (int shift = 0; shift < 2; shift++) {
        const long *words = (const long *)(bytes + shift);
        unsigned long direct = 0, indirect = 0;
#pragma gp offload
        for (int i = 0; i < N; i++)
            direct += words[i];
        for (int i = 0; i < N; i++)
            rows[i] = (const long *)(bytes + 8 * i + (i == 77 ? shift : 0));
#pragma gp offload
        for (int i = 0; i < N; i++)
            indirect += *rows[i];
        printf("%lx %lx\n", direct, indirect);
    }
}
