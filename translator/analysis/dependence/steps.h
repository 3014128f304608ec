/* Loops over blocks whose size is a parameter, as in 'for (ii = 0; ii < n; ii += size)' or 'i = block *
   size'. isl cannot multiply a counter by the size, so the product becomes a symbol of its own: a position,
   of which it is only known that two of them lie at least one step apart. */
#ifndef GPCC_ANALYSIS_DEPENDENCE_STEPS_H
#define GPCC_ANALYSIS_DEPENDENCE_STEPS_H

#include "analysis/nest.h"
#include "symbolic/formula.h"

typedef struct {
    const Level *level;
    Polynomial size;        /* invariant */
    const Symbol *position; /* size * counter */
} Step;

/* Of Step: for the loops around either access. */
List find_steps_around(const Access *first, const Access *second);
/* What the rest takes for granted. */
const Condition *when_steps_go_forward(const List *steps);

/* The same, in terms of positions. */
Polynomial polynomial_in_steps(Polynomial polynomial, const List *steps);
const Access *access_in_steps(const Access *access, const List *steps);
/* How the positions of two views follow their counters. */
const char *claim_steps(View views[2], const List *steps);

#endif
