// GP_VERIFY counts complex numbers, not their parts.
// RUN: %gpcc %s -o %t && env GP_VERIFY=1 GP_DEVICE=host not %t 2>&1 | FileCheck %s
// CHECK: GP_VERIFY: {{.*}}z[21] is
double _Complex z[100];

int main(void)
{
    double last = 0;
#pragma gp offload private(last)
    for (int i = 0; i < 100; i++) {
        if (i != 21)
            last = i;
        z[i] = last;
    }
}
