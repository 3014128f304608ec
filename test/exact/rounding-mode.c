// Every thread follows the program's rounding mode.
// RUN: %agree --host-allowed %s
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int n = 2000000;
    double *x = malloc(n * sizeof *x);
    long *cell = malloc(n * sizeof *cell), sum = 0;
    for (int i = 0; i < n; i++)
        x[i] = i * 0.37;
    for (int pass = 0; pass < 2; pass++) {
        fesetround(pass == 0 ? FE_TONEAREST : FE_DOWNWARD);
#pragma gp offload
        for (int i = 0; i < n; i++)
            cell[i] = lrint(x[i]);
        fesetround(FE_TONEAREST);
        sum = 0;
        for (int i = 0; i < n; i++)
            sum += cell[i];
        printf("%ld\n", sum);
    }
    return 0;
}
