// A sum of reals keeps its order if it reaches a comparison or an integer, by whatever way.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck --implicit-check-not='to share out' %s
// RUN: %agree --exact %s
// CHECK-COUNT-3: loop offloaded
#include <math.h>
#include <stdio.h>

static double x[4][300], halves[4];
static int rounds[4], reached[4];

static double half(double whole)
{
    return whole / 2;
}

int main(void)
{
    for (int i = 0; i < 4 * 300; i++)
        x[i / 300][i % 300] = 0.1;
#pragma gp offload
    for (int i = 0; i < 4; i++) {
        double sum;
        do {
            sum = 0;
            rounds[i]++;
            for (int j = 0; j < 256; j++)
                sum += x[i][j] * rounds[i];
        } while (sum <= 25.6);
    }
#pragma gp offload
    for (int i = 0; i < 4; i++) {
        double sum = 0;
        for (int j = 0; j < 300; j++)
            sum += x[i][j];
        const double part = half(sum);
        reached[i] = part;
    }
#pragma gp offload
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 300; j++)
            halves[i] += x[i][j];
        halves[i] = ceil(halves[i]);
    }
    printf("%d %d %a\n", rounds[0], reached[1], halves[2]);
}
