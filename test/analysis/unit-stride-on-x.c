// The unit-stride level goes on x, whatever the order in the source.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: loop offloaded: 'j' on x, 'i' on y
void clear(int n, double *a)
{
#pragma gp offload
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            a[i * n + j] = i;
}
