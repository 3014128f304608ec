// No wavefront keeps the order of a row that needs the end of the one before.
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
void mirrored(int n, double a[n][n])
{
    // CHECK: :[[@LINE+1]]:1: error: cannot offload this loop: its iterations depend on each other
#pragma gp offload
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
            a[i][j] = 1 / a[i][j - 1] + a[i - 1][n - j];
}


