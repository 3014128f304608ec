/* double ** matrices: one malloc per row, rows carved from one block, ragged rows, and swapped rows. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

static void transpose_add(int rows, int cols, double **dst, double **src)
{
#pragma gp offload
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            dst[r][c] += 0.5 * src[c][r];
}

static void fill_ragged(int rows, int cols, double **tri, double **m)
{
#pragma gp offload
    for (int r = 0; r < rows; r++)
        for (int c = 0; c <= r; c++)
            tri[r][c] = m[r][c % cols] * m[c][r % cols];
}

int main(void)
{
    const int rows = 69, cols = 51;
    double **a = malloc(rows * sizeof *a), **b = malloc(cols * sizeof *b), **tri = malloc(rows * sizeof *tri);
    double sa = 0, st = 0, *held;

    b[0] = malloc(cols * rows * sizeof **b);
    for (int c = 1; c < cols; c++)
        b[c] = b[c - 1] + rows;
    for (int r = 0; r < rows; r++) {
        a[r] = malloc(cols * sizeof **a);
        tri[r] = malloc((r + 1) * sizeof **tri);
        for (int c = 0; c < cols; c++) {
            a[r][c] = 1.0 + (r + 2 * c) % 7;
            b[c][r] = 2.0 + (r * c) % 11;
        }
    }
    transpose_add(rows, cols, a, b);
    held = a[3];
    a[3] = a[40];
    a[40] = held;
    fill_ragged(rows, cols, tri, a);
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++)
            sa += a[r][c] * (3 * r + c + 1);
        for (int c = 0; c <= r; c++)
            st += tri[r][c] * (3 * r + c + 1);
        free(a[r]);
        free(tri[r]);
    }
    printf("matrix %.10e\nragged %.10e\n", sa, st);
    free(b[0]);
    free(a);
    free(b);
    free(tri);
    return 0;
}
