// GP_VERIFY counts complex numbers, not their parts.
// RUN: %gpcc %s -o %t && env GP_VERIFY=1 GP_DEVICE=host not %t 2>&1 | FileCheck %s
// CHECK: GP_VERIFY: {{.*}}z[21] is
double _Complex z[100];
int to[100];

int main(void)
{
    for (int i = 0; i < 100; i++)
        to[i] = i == 22 ? 21 : i;
#pragma gp offload
    for (int i = 0; i < 100; i++)
        z[to[i]] = i;
}
