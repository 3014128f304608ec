/* Unannotated helpers called from the loop: nested calls, pointer results, a static const table,
   a global read by the callee, sub-array arguments, and a definition that follows its use. */
// RUN: %agree %s
#include <math.h>
#include <stdio.h>

#define N 2503
static double block[N][3][3], vec[N][3], out[N][3];
double lapse;

static void atmosphere(double height, double *temp, double *press);

static inline double square(double x) { return x * x; }

static double heat_capacity(double temp)
{
    static const double coef[] = {3.5, 1.2e-3, 4.0e-7, 2.0e-10};
    double c = 0.0;
    for (int p = sizeof coef / sizeof coef[0] - 1; p >= 0; p--)
        c = c * temp + coef[p];
    return c;
}

void apply_block(double m[3][3], const double x[3], double y[3])
{
    for (int r = 0; r < 3; r++)
        y[r] += m[r][0] * x[0] + m[r][1] * x[1] + m[r][2] * x[2];
}

int main(void)
{
    double temp, press, sum = 0;

    lapse = 0.0065;
    for (int i = 0; i < N; i++)
        for (int e = 0; e < 9; e++)
            block[i][e / 3][e % 3] = 0.1 * ((i + e * e) % 13 + 1);
#pragma gp offload
    for (int i = 0; i < N; i++) {
        atmosphere(4.0 * i, &temp, &press);
        vec[i][0] = temp;
        vec[i][1] = press;
        vec[i][2] = square(heat_capacity(temp));
    }
#pragma gp offload
    for (int i = 1; i < N; i++) {
        apply_block(block[i], vec[i], out[i]);
        apply_block(block[i - 1], vec[i - 1], out[i]);
    }
    for (int i = 0; i < N; i++)
        sum += (i % 53 + 1) * (out[i][0] + 2 * out[i][1] + 3 * out[i][2]);
    printf("column %.10e\ntop pressure %.10e\n", sum, vec[N - 1][1]);
    return 0;
}

static void atmosphere(double height, double *temp, double *press)
{
    *temp = 288.0 - lapse * height;
    *press = 101.3 * pow(*temp / 288.0, square(2.29));
}
