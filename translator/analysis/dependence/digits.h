/* A flat loop whose index is taken apart, as in 'row = t / n, column = t % n'. isl cannot divide by a
   parameter. But it is enough to know the ranges of those digits, and that two iterations differ in one. */
#ifndef GPCC_ANALYSIS_DEPENDENCE_DIGITS_H
#define GPCC_ANALYSIS_DEPENDENCE_DIGITS_H

#include "analysis/nest.h"

typedef struct {
    List originals; /* of Symbol: quotients and remainders */
    List digits;    /* of Symbol: one for each of those, with only its range; empty if there are none */
    const Condition *when; /* invariant: the divisors are positive, and the index is not negative */
} Digits;

/* Those in the two offsets, if together they tell the level's iterations apart. */
Digits find_digits(const Access *first, const Access *second, const Level *level);
const Access *access_in_digits(const Access *access, const Digits *digits);

#endif
