/* Reductions into char, short and long long variables, each with a start value that is not
   the identity: narrow ones wrap and wide ones need all 64 bits. */
// RUN: %agree %s
#include <stdio.h>
#define N 30011
static int a[N];

int main(void)
{
    unsigned char byte_sum = 201, byte_product = 7;
    signed char byte_max = -120;
    unsigned short short_sum = 60000;
    short short_min = 32000;
    long long wide_sum = 1LL << 55, wide_max = -(1LL << 62), hits = 3;
    unsigned long long wide_product = 11;
    for (int i = 0; i < N; i++)
        a[i] = i * 7919 % 10007;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        signed char small = (signed char)(-20 - a[i] % 90);
        short medium = (short)(a[i] + 300);
        long long large = -(1LL << 60) + a[i];
        byte_sum += a[i];
        byte_product *= a[i] % 100 * 2 + 1;
        short_sum -= a[i];
        if (small > byte_max)
            byte_max = small;
        if (medium < short_min)
            short_min = medium;
        wide_sum += a[i] * 1000000007LL;
        wide_max = large > wide_max ? large : wide_max;
        wide_product *= 2ull * a[i] + 1;
        if (a[i] % 3 == 0)
            hits++;
    }
    printf("char %d %d %d\nshort %d %d\n", byte_sum, byte_product, byte_max, short_sum, short_min);
    printf("wide %lld %lld %llu hits %lld\n", wide_sum, wide_max, wide_product, hits);
    return 0;
}
