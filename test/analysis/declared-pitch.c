// Rows of a declared length are shared out where the sizes fit them.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: loop offloaded: 'i' on z, 'j' on y, 'k' on x
// CHECK: a test at run time keeps the loop on the host if
double a[64][64][64];

void fill(int n)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                a[i][j][k] = i + j;
}
