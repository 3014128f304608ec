/* Minimum and maximum by comparison skip NaN elements, stay NaN if they start so, and keep
   the first of +0 and -0 for < and > but the last for >=; fmax drops a NaN start. */
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#define N 20011
static double a[N];

static void describe(double v)
{
    if (isnan(v))
        printf(" nan");
    else
        printf(" %s%d", signbit(v) ? "minus " : "plus ", (int)fabs(v));
}

static void extremes(const char *name, double low, double high)
{
    double latest = high;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        if (a[i] < low)
            low = a[i];
        high = a[i] > high ? a[i] : high;
        if (a[i] >= latest)
            latest = a[i];
    }
    printf("%s:", name);
    describe(low);
    describe(high);
    describe(latest);
    printf("\n");
}

int main(void)
{
    for (int i = 0; i < N; i++)
        a[i] = i % 32 == 0 || i == N - 1 ? NAN : (double)(i * 37 % 1001 - 400);
    extremes("nan elements", 1e9, -1e9);
    extremes("nan start", NAN, NAN);
    double top = NAN;
#pragma gp offload
    for (int i = 0; i < N; i++)
        top = fmax(top, a[i]);
    printf("fmax:");
    describe(top);
    printf("\n");
    for (int i = 0; i < N; i++)
        a[i] = i == 0 ? 0.0 : -0.0;
    extremes("plus first", 1, -1);
    for (int i = 0; i < N; i++)
        a[i] = i == 0 ? -0.0 : 0.0;
    extremes("minus first", 1, -1);
    extremes("zero start", 0.0, 0.0);
    return 0;
}
