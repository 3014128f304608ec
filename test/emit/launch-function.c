// A launch function names the members that it fills in, and tests nothing that is known already.
// RUN: %gpcc --emit-host %s | FileCheck %s --implicit-check-not='if (!1)'
// CHECK: {.name = "a", .base = {{.*}}, .element_kind = GPCC_REAL, .element_size = 8
// CHECK: {.array = 0, .flags = GPCC_WRITE, .size = 8, .rank = 1, .dimensions[0].count = 1000L, .dimensions[0].stride = 8L
void fill(double *a)
{
#pragma gp offload
    for (int i = 0; i < 1000; i++)
        a[i] = i;
}
