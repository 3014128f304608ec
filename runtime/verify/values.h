/* Compares and prints the elements of arrays, for GP_VERIFY. */
#ifndef GPCC_VERIFY_VALUES_H
#define GPCC_VERIFY_VALUES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    long kind; /* GPCC_REAL and so on */
    size_t size;
    double terms; /* the most values that may have been summed into one, in another order */
    double scale; /* a real's error counts relative to at least this */
} Comparison;

bool gpcc_is_real(const Comparison *comparison);
void gpcc_widen_scale(Comparison *comparison, double scale);
/* 0 unless it is a finite float or double. */
double gpcc_magnitude(const void *real, size_t size);
/* Whether one real is exactly the sum of two others, or their difference. */
bool gpcc_is_sum(const void *total, const void *first, const void *second, size_t size);
bool gpcc_values_agree(const Comparison *comparison, const void *sequential, const void *parallel);
void gpcc_spell_value(const Comparison *comparison, const void *value, char *text, size_t text_size);

#endif
