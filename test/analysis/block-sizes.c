// Blocks whose size is known only at run time are independent, even if it does not divide the rows.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck --implicit-check-not=atomically %s
// RUN: %agree --exact %s
// CHECK: loop offloaded
#include <stdio.h>
#include <stdlib.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))

void product(int n, int bs, const double *a, const double *b, double *c)
{
#pragma gp offload
    for (int ii = 0; ii < n; ii += bs)
        for (int jj = 0; jj < n; jj += bs)
            for (int kk = 0; kk < n; kk += bs)
                for (int i = ii; i < MIN(ii + bs, n); i++)
                    for (int j = jj; j < MIN(jj + bs, n); j++) {
                        double s = c[i * n + j];
                        for (int k = kk; k < MIN(kk + bs, n); k++)
                            s += a[i * n + k] * b[k * n + j];
                        c[i * n + j] = s;
                    }
}

void whole_blocks(int n, int m, int bs, double *x)
{
#pragma gp offload
    for (int k = 0; k < n; k++)
        for (int jj = 0; jj <= m - bs; jj += bs)
            for (int j = 0; j < bs; j++)
                x[k * m + j + jj] += k + j;
}

void stride(int n, int m, int step, double *x)
{
#pragma gp offload
    for (int k = 0; k < n; k++)
        for (int j = 0; j < m; j += step)
            x[k * m + j] += k + j;
}

void triangle(int n, int bs, double (*a)[n])
{
#pragma gp offload
    for (int ii = 0; ii < n; ii += bs)
        for (int jj = 0; jj <= ii; jj += bs)
            for (int i = ii; i < MIN(ii + bs, n); i++)
                for (int j = jj; j < MIN(jj + bs, i + 1); j++)
                    a[i][j] += i - j;
}

void transpose(int n, int m, int bs, const double *a, double *b)
{
#pragma gp offload
    for (int ii = 0; ii < n; ii += bs)
        for (int jj = 0; jj < m; jj += bs)
            for (int i = ii; i < ii + bs && i < n; i++)
                for (int j = jj; j < jj + bs && j < m; j++)
                    b[j * n + i] = a[i * m + j];
}

void numbered_blocks(int n, int bs, double *c)
{
    int nb = (n + bs - 1) / bs;
#pragma gp offload
    for (int ib = 0; ib < nb; ib++)
        for (int jb = 0; jb < nb; jb++)
            for (int i = ib * bs; i < MIN((ib + 1) * bs, n); i++)
                for (int j = jb * bs; j < MIN((jb + 1) * bs, n); j++)
                    c[i * n + j] = c[i * n + j] * 2 + j;
}

int main(int argc, char **argv)
{
    int n = 50 + argc, bs = 7 + argc;
    double *a = calloc(n * n, 8), *b = calloc(n * n, 8), *c = calloc(n * n, 8);
    for (int i = 0; i < n * n; i++)
        a[i] = i % 7, b[i] = i % 5;
    product(n, bs, a, b, c);
    whole_blocks(n, n, bs, c);
    stride(n, n, bs, c);
    triangle(n, bs, (void *)c);
    numbered_blocks(n, bs, c);
    transpose(n, n - 3, bs, c, b);
    for (int i = 0; i < n * n; i++)
        printf("%.1f %.1f\n", b[i], c[i]);
}
