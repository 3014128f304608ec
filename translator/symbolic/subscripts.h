/* Recovers rows and planes from addresses such as 'a[(i * n + j) * m + k]', which isl cannot multiply. */
#ifndef GPCC_SYMBOLIC_SUBSCRIPTS_H
#define GPCC_SYMBOLIC_SUBSCRIPTS_H

#include "symbolic/symbol.h"

enum {
    MAX_PITCHES = 5
};

/* offset = the sum of pitch * subscript, plus 'rest'. All subscripts and 'rest' are affine. */
typedef struct {
    Polynomial subscripts[MAX_PITCHES];
    Polynomial rest; /* in bytes */
} Position;

typedef struct {
    int count;
    Polynomial pitches[MAX_PITCHES]; /* in bytes, invariant, largest first */
    Position positions[2];
} Layout;

/* Whether 'i * (n + 1)' walks rows of n + 1, or the diagonal of rows of n. Either reading is safe. */
typedef enum {
    PITCHES_AS_WRITTEN,
    PITCHES_LEADING_TERM,
} Pitches;

/* Splits two offsets by the same pitches. Returns false if that does not make them affine. */
bool find_layout(Polynomial first, Polynomial second, Pitches pitches, Layout *layout);
/* The part of an offset below the given pitch. */
Polynomial lower_part(const Layout *layout, const Position *position, int dimension);

#endif
