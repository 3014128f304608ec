// An inner loop that starts at an outer index still has rows of the usual length.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: loop offloaded
void fill(int m, int n, double *a)
{
#pragma gp offload
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j += 3)
            for (int k = j + 1; k < n; k++)
                a[(j * m + i) * n + k] *= 1.5 + a[(j * m + i) * n + k];
}
