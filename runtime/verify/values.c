#include "verify/values.h"

#include "support/settings.h"

#include <float.h>
#include <gpcc/runtime.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Room for a few ulps of libm to be amplified by the arithmetic after it. */
static const double FLOAT_TOLERANCE = 1e-4, DOUBLE_TOLERANCE = 1e-10;
/* Rounding can excuse no more than this. */
static const double MAX_TOLERANCE = 0.25;

bool gpcc_is_real(const Comparison *comparison)
{
    return comparison->kind == GPCC_REAL &&
           (comparison->size == sizeof(float) || comparison->size == sizeof(double));
}

static double real_at(const void *value, size_t size)
{
    float narrow;
    double wide;
    if (size == sizeof narrow)
        return *(float *)memcpy(&narrow, value, size);
    return *(double *)memcpy(&wide, value, sizeof wide);
}

void gpcc_widen_scale(Comparison *comparison, double scale)
{
    if (scale > comparison->scale)
        comparison->scale = scale;
}

double gpcc_magnitude(const void *real, size_t size)
{
    double value = size == sizeof(float) || size == sizeof(double) ? real_at(real, size) : 0;
    return isfinite(value) ? fabs(value) : 0;
}

bool gpcc_is_sum(const void *total, const void *first, const void *second, size_t size)
{
    double wanted = real_at(total, size), a = real_at(first, size), b = real_at(second, size);
    if (size == sizeof(float))
        return wanted == (float)(a + b) || wanted == (float)(a - b);
    return wanted == a + b || wanted == a - b;
}

/* Whether a double looks like the result of arithmetic in float. Whole numbers do not count. */
static bool is_widened_float(double value)
{
    return fabs(value) < 1 / FLT_EPSILON && value == (float)value && value != (double)(long)value;
}

static bool reals_agree(const Comparison *comparison, size_t size, const void *left, const void *right)
{
    double a = real_at(left, size), b = real_at(right, size);
    if (!isfinite(a) || !isfinite(b))
        return a == b || (isnan(a) && isnan(b));
    bool is_float = size == sizeof(float) || (is_widened_float(a) && is_widened_float(b));
    double tolerance = gpcc_settings.tolerance;
    if (tolerance == 0) {
        tolerance = comparison->terms * (is_float ? FLT_EPSILON : DBL_EPSILON);
        tolerance = (tolerance < MAX_TOLERANCE ? tolerance : MAX_TOLERANCE) +
                    (is_float ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE);
    }
    return fabs(a - b) <= tolerance * (fabs(a) > comparison->scale ? fabs(a) : comparison->scale);
}

/* Integers and pointers, read as reals, are denormal or nearly so. */
static bool agree_as_reals(const Comparison *comparison, size_t size, const char *left, const char *right)
{
    double smallest = size == sizeof(float) ? 1e-20 : 1e-200;
    return fabs(real_at(left, size)) > smallest && reals_agree(comparison, size, left, right);
}

/* The members of a struct are not known, so each word may be a double, two floats, or anything else. */
static bool words_agree(const Comparison *comparison, const char *left, const char *right)
{
    for (size_t at = 0, size = comparison->size; at < size;) {
        if (at % 8 == 0 && at + 8 <= size && agree_as_reals(comparison, 8, left + at, right + at))
            at += 8;
        else if (at % 4 == 0 && at + 4 <= size && agree_as_reals(comparison, 4, left + at, right + at))
            at += 4;
        else if (left[at] == right[at])
            at++;
        else
            return false;
    }
    return true;
}

bool gpcc_values_agree(const Comparison *comparison, const void *sequential, const void *parallel)
{
    if (memcmp(sequential, parallel, comparison->size) == 0)
        return true;
    if (gpcc_is_real(comparison))
        return reals_agree(comparison, comparison->size, sequential, parallel);
    return (comparison->kind == GPCC_BYTES || comparison->kind == GPCC_REAL) &&
           words_agree(comparison, sequential, parallel);
}

void gpcc_spell_value(const Comparison *comparison, const void *value, char *text, size_t text_size)
{
    size_t size = comparison->size;
    if (gpcc_is_real(comparison)) {
        snprintf(text, text_size, "%.*g", size == sizeof(float) ? 9 : 17, real_at(value, size));
    } else if (size <= sizeof(long) &&
               (comparison->kind == GPCC_SIGNED || comparison->kind == GPCC_UNSIGNED)) {
        unsigned long bits = 0, sign = 1UL << (8 * size - 1);
        memcpy(&bits, value, size);
        if (comparison->kind == GPCC_SIGNED)
            snprintf(text, text_size, "%ld", (long)((bits ^ sign) - sign));
        else
            snprintf(text, text_size, "%lu", bits);
    } else {
        size_t used = (size_t)snprintf(text, text_size, "the bytes");
        for (size_t i = 0; i < size && used + sizeof " 00" <= text_size; i++)
            used += (size_t)sprintf(text + used, " %02x", ((const unsigned char *)value)[i]);
    }
}
