// GP_VERIFY_TOLERANCE replaces the share by which a regrouped sum may differ.
// RUN: %gpcc -O2 -fgp-sim %s -o %t
// RUN: env GP_VERIFY=1 GP_DEVICE=sim %t
// RUN: env GP_VERIFY=1 GP_DEVICE=sim GP_VERIFY_TOLERANCE=1e-2 %t
// RUN: env GP_VERIFY=1 GP_DEVICE=sim GP_VERIFY_TOLERANCE=1e-9 not %t 2>&1 | FileCheck %s
// CHECK: error: GP_VERIFY: sum is 9998.55664 after the original loop
// CHECK: set GP_VERIFY_TOLERANCE
float sum;

int main(void)
{
#pragma gp offload
    for (int i = 0; i < 100000; i++)
        sum += 0.1f;
}
