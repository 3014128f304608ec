// Global indices have their last values after a nest.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int i, j, k, m = 7, n = 9;
static int a[9][7][9];

int main(void)
{
#pragma gp offload
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++)
            for (k = 0; k <= i; k++)
                a[i][j][k] = i + j + k;
    printf("%d %d %d %d\n", i, j, k, a[8][6][8]);
}
