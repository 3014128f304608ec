// Accesses that are provably aligned stay plain, cast or no cast.
// RUN: %gpcc -O2 --emit-cuda %s | FileCheck %s --implicit-check-not=_anywhere --implicit-check-not=gp::unaligned
// CHECK: __global__
struct pair { double x, y; };

void scale(int n, void *opaque, const char *arena, const int *order, struct pair **pairs)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        ((double *)opaque)[i] = *(const double *)(arena + 16 * (long)order[i] + 8) * pairs[i]->y;
}
