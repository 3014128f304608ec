/* The only marked loops are in inline functions of a header that is included twice and
   uses a macro that changes afterwards. */
// RUN: %agree %s
#include <stdio.h>
#define SCALE 3
#include "Inputs/pragma-in-header-inline.h"
#undef SCALE
#define SCALE 100
#include "Inputs/pragma-in-header-inline.h"
#define N 2500

int main(void)
{
    static int x[N], y[N];
    for (int i = 0; i < N; i++)
        x[i] = i % SCALE;
    add_scaled(y, x, N);
    add_scaled(x + 5, y, N - 5);
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * (x[i] + 2 * y[i]);
    printf("%lld\n", sum);
    return 0;
}
