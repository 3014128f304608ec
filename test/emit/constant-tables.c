// Constant variables of static storage become tables.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"
#include <math.h>

static const int primes[8] = {2, 3, 5, [6] = -17};
static const float limits[] = {-INFINITY, 0.1, 0.0 / 0.0, NAN};
static const struct { char name[3]; unsigned flag : 2; double weights[2]; } rows[] = {{"abc", 3, {1, 2}}, {"d"}};
static const double scale = 2 * 0.25;

static int first(const int *values)
{
    return *values;
}

KERNEL(kernel)
{
    static const char digits[] = "0123";
    for (int i = *(int *)memory; i < 4; i++) {
        SHOW(primes[2 * i]), SHOW(first(primes + i)), SHOW(digits[i]), SHOW_REAL(limits[i] * scale);
        SHOW(rows[i % 2].name[2]), SHOW(+rows[i % 2].flag), SHOW_REAL(rows[i / 2].weights[i % 2]);
        const int *p = i ? &primes[i] : primes;
        SHOW(p - primes);
    }
}
