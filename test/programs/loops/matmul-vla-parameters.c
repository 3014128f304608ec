/* Matrix products on VLA parameters backed by posix_memalign, in i-j-k order and as an imperfect i-k-j nest. */
// RUN: %agree %s
#define _POSIX_C_SOURCE 200112L
#include <stdio.h>
#include <stdlib.h>

static void *grab(size_t bytes)
{
    void *p;
    if (posix_memalign(&p, 4096, bytes))
        exit(1);
    return p;
}

static void product(int m, int n, int l, double c[m][n], double a[m][l], double b[l][n])
{
    int i, j, k;
#pragma gp offload
    for (i = 0; i < m; i++)
        for (j = 0; j < n; j++) {
            c[i][j] = 0.0;
            for (k = 0; k < l; ++k)
                c[i][j] += a[i][k] * b[k][j];
        }
}

static void update(int m, int n, int l, double keep, double c[restrict m][n], double a[m][l], double b[l][n])
{
    int i, j, k;
#pragma gp offload
    for (i = 0; i < m; i++) {
        for (j = 0; j < n; j++)
            c[i][j] *= keep;
        for (k = 0; k < l; k++)
            for (j = 0; j < n; j++)
                c[i][j] += a[i][k] * a[i][k] * b[k][j];
    }
}

static double checksum(int m, int n, double c[m][n])
{
    double s = 0;
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            s += c[i][j] * ((i * n + j) % 89 + 1);
    return s;
}

int main(void)
{
    int m = 83, n = 71, l = 59;
    double (*a)[m][l] = grab(sizeof *a);
    double (*b)[l][n] = grab(sizeof *b);
    double (*c)[m][n] = grab(sizeof *c);

    for (int k = 0; k < l; k++) {
        for (int i = 0; i < m; i++)
            (*a)[i][k] = (i * k % 13 + 1) / 13.0;
        for (int j = 0; j < n; j++)
            (*b)[k][j] = ((k + 3 * j) % 17 + 1) / 17.0;
    }
    product(m, n, l, *c, *a, *b);
    printf("product %.10e\n", checksum(m, n, *c));
    update(m, n, l, 0.4, *c, *a, *b);
    printf("update %.10e\n", checksum(m, n, *c));
    free(a);
    free(b);
    free(c);
    return 0;
}
