// Updates of an iteration's own rows are no reduction, so nothing is regrouped, unless the rows overlap.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not="array reduction"
// RUN: %agree --exact %s
#include <stdio.h>

double field[40][8], overlapping[400];

static void relax(double *rows, int count, int width, double step)
{
#pragma gp offload
    // CHECK: loop offloaded, where its sizes allow
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < width; j++)
            rows[8 * i + j] -= step * (i + j);
        for (int j = 0; j < width; j++)
            rows[8 * i + j] += step * 7;
    }
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 320; i++)
        field[i / 8][i % 8] = 1.0 / (i + 1);
    relax(field[0], 40, 6 + argc, 0.3);
    relax(overlapping, 40, 11 + argc, 0.5);
    for (int i = 0; i < 320; i++)
        printf("%a %a\n", field[i / 8][i % 8], overlapping[i]);
}
