// GP_VERIFY catches a false 'private' on a small array with computed subscripts.
// RUN: %gpcc %s -o %t && env GP_VERIFY=1 GP_DEVICE=host not %t 2>&1 | FileCheck %s
// CHECK: GP_VERIFY: x[{{[0-9]+}}] is
double x[300];
int slot[300];

int main(void)
{
    double w[8] = {0};
    for (int i = 0; i < 300; i++)
        slot[i] = i % 8;
#pragma gp offload private(w)
    for (int i = 0; i < 300; i++) {
        w[slot[i]] = i;
        x[i] = w[0];
    }
}
