// Promotions and the usual conversions give C's values and types, with only the casts that are needed.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"

#define COMBINE(a, b) \
    SHOW(a + b), SHOW(a - b), SHOW(a * b), SHOW(a / b), SHOW(a % b), SHOW(a < b), SHOW(a ^ b), SHOW(one ? a : b)

KERNEL(kernel)
{
    int one = *(int *)memory + 1;
    signed char c = -100 * one;
    unsigned char uc = 200 * one;
    short s = -3000 * one;
    unsigned short us = 40000 * one;
    int i = -7 * one;
    unsigned u = 4000000000u * one;
    long l = -50000L * one;
    unsigned long ul = -3UL * one;
    COMBINE(c, uc), COMBINE(c, u), COMBINE(s, us), COMBINE(i, u), COMBINE(u, l), COMBINE(i, ul);
    COMBINE(uc, 7u), COMBINE(7L, u), COMBINE((long)i, (long)u), COMBINE((unsigned)c, l);
    COMBINE((char)u, (short)l), COMBINE((long)us, (long)us), COMBINE((unsigned)uc, (unsigned)us);
    SHOW(~uc), SHOW(-us), SHOW(-u), SHOW(-(long)u), SHOW(- -i), SHOW(!ul), SHOW(+c);
    SHOW(uc << 20), SHOW((long)uc << 40), SHOW(i >> 1), SHOW(u >> one), SHOW(1UL << 40 * one), SHOW(1 << 2L);
    SHOW(~(i < 0)), SHOW(-(i < 0)), SHOW((i < 0) + (l < 0)), SHOW((i < 0) << 4), SHOW((i < 0) == (2 * one));
    SHOW(sizeof 'a'), SHOW(sizeof(i < 0)), SHOW(sizeof(one ? c : c)), SHOW('\377');
    SHOW(uc += 100), SHOW(c /= u), SHOW(s >>= 3), SHOW(i /= 2u), SHOW(us *= 1.5), SHOW(u %= l), SHOW(i /= ul);
    SHOW(uc--), SHOW(--uc), SHOW(c -= -1), SHOW(l += u + 1);

    float f = 0.1f * one;
    double d = 0.1 * one;
    SHOW_REAL(f * 3), SHOW_REAL(f * 3.0), SHOW_REAL(f * d), SHOW_REAL((double)f * f), SHOW_REAL(f + ul);
    SHOW_REAL((float)d * f), SHOW_REAL((float)d * d), SHOW_REAL((double)s / us), SHOW_REAL((float)l / 7 * d);
    SHOW_REAL(f *= 1.1), SHOW_REAL(f += 16777217 * one), SHOW_REAL(f++), SHOW_REAL(--d), SHOW_REAL(one ? l : f);
    SHOW_REAL(d - (f - d)), SHOW_REAL(d / (f * d)), SHOW_REAL(d + (f + d)), SHOW_REAL(-(double)(one - 1));
}
