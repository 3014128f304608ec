// Kernels fuse a multiplication with an addition only where the flags would let gcc do so.
// REQUIRES: x86_64
// DEFINE: %{ptx} = -S %s -o - | FileCheck %s --check-prefix
// RUN: %gpcc -O2 %{ptx}=APART
// RUN: %gpcc -O2 -mfma %{ptx}=FUSED
// RUN: %gpcc -O2 -mfma -std=c11 %{ptx}=APART
// RUN: %gpcc -O2 -mfma -ffp-contract=off %{ptx}=APART
// RUN: %gpcc -ffp-contract=fast %{ptx}=FUSED
// RUN: %gpcc -Ofast %{ptx}=FUSED
// APART: mul.rn.f64
// FUSED: fma.rn.f64
void axpy(int n, double a, const double *x, double *y)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        y[i] += a * x[i];
}
