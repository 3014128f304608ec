/* Slices of one work array, a pointer with valid negative subscripts, row pointers made inside
   the loop, and one routine called with distinct and with identical arguments. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

static void combine(int n, double *dst, const double *p, double s, const double *q)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        dst[i] = p[i] + s * q[i];
}

static void fold(int half, const double *mid, double *dst)
{
#pragma gp offload
    for (int i = -half; i <= half; i++)
        *(dst + half + i) = 0.75 * mid[i] + 0.25 * mid[-i];
}

static void scale_panel(int rows, int cols, double *corner, int lead)
{
    double *row;
#pragma gp offload
    for (int r = 0; r < rows; r++) {
        row = corner + r * lead;
        for (int c = 0; c < cols; c++)
            *row++ *= 1.0 + 0.01 * c;
    }
}

int main(void)
{
    const int n = 2001;
    double *work = malloc(3 * n * sizeof *work);
    double *x = work, *y = work + n, *z = &work[2 * n];

    for (int i = 0; i < 3 * n; i++)
        work[i] = 1.0 + (i % 41) * 0.05;
    combine(n, z, x, 0.5, y);
    combine(n, x, x, 2.0, z);
    combine(n, z, z, 0.25, z);
    fold(n / 2, x + n / 2, y);
    scale_panel(45, 37, work + 3 * 87 + 5, 87);
    for (int part = 0; part < 3; part++) {
        double s = 0;
        for (int i = 0; i < n; i++)
            s += work[part * n + i] * (i % 67 + 1);
        printf("slice %d %.10e\n", part, s);
    }
    free(work);
    return 0;
}
