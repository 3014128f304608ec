// A sum that overflows only when lanes regroup it is worked out again in order. Products are not regrouped.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck --implicit-check-not='to share out' %s
// RUN: %agree --exact %s
#include <stdio.h>

static double a[5][64], copy[5][64], sums[5], totals[5], products[5];

int main(void)
{
    for (int i = 0; i < 5 * 64; i++)
        a[i / 64][i % 64] = i / 64 == 3 ? (i % 2 ? -1e308 : 1e308) : i % 3 + 1;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: {{.*}}to share out 'j'
    for (int i = 0; i < 5; i++) {
        double sum = i;
        int j = 0;
        for (; j < 64; j++) {
            copy[i][j] = a[i][j];
            sum += copy[i][j];
        }
        sums[i] = sum + j;
        for (j = 0; j < 64; j++)
            totals[i] += a[i][j];
        for (j = 0; j < 64; j++)
            sum -= a[i][j];
        totals[i] += sum;
    }
#pragma gp offload
    for (int i = 0; i < 5; i++) {
        double product = 1;
        for (int j = 0; j < 64; j++)
            product *= a[i][j];
        products[i] = product;
    }
    for (int i = 0; i < 5; i++)
        printf("%a %a %a\n", sums[i], totals[i], products[i]);
}
