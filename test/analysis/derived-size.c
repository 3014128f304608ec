// A size that is the product of two others is known to be that product.
// RUN: %agree --exact %s
#include <stdio.h>

static void relax(int depth, int rows, int columns, double *u)
{
    const int plane = rows * columns;
#pragma gp offload
    for (int z = 1; z < depth - 1; z += 2)
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++) {
                const int at = (z * rows + y) * columns + x;
                u[at] = u[at - plane] + u[at + plane];
            }
}

int main(void)
{
    static double u[9 * 5 * 7];
    for (int i = 0; i < 9 * 5 * 7; i++)
        u[i] = i * i;
    relax(9, 5, 7, u);
    for (int i = 0; i < 9 * 5 * 7; i++)
        printf("%g\n", u[i]);
}
