/* Compares and prints the elements of arrays, for GP_VERIFY. */
#ifndef GPCC_REPORTS_VALUES_H
#define GPCC_REPORTS_VALUES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    long kind; /* GPCC_REAL and so on */
    size_t size;
    double terms; /* the most values that may have been summed into one, in another order */
    double scale; /* a real's error counts relative to at least this */
} Comparison;

/* 0 unless it is a finite real. */
double gpcc_magnitude(const Comparison *comparison, const void *value);
bool gpcc_values_agree(const Comparison *comparison, const void *sequential, const void *parallel);
void gpcc_spell_value(const Comparison *comparison, const void *value, char *text, size_t text_size);

#endif
