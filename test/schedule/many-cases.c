// Threads whose bounds have many cases must not keep isl busy for minutes.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// CHECK: remark: loop offloaded
void tangle(int n, unsigned char a[][n + 3], const unsigned *g)
{
#pragma gp offload
    for (int t = 0; t < 1; t++)
        for (int i = n; i >= 1; i--)
            for (int j = 1; j <= n; j++) {
                for (int k = 1; k <= n; k++) {
                    a[j][k] = 3 * a[j][k] + g[k] * a[j - 1][k];
                    a[j][k + 1] = g[i] + a[j][j];
                }
                a[j][j] = 3 * a[j][j] + a[j][i];
            }
}
