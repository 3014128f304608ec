/* Polynomials with integer coefficients: the form in which the analysis holds numbers and addresses.
   Coefficients wrap at 64 bits, as addresses do. */
#ifndef GPCC_SYMBOLIC_POLYNOMIAL_H
#define GPCC_SYMBOLIC_POLYNOMIAL_H

#include <stdbool.h>

#include "support/list.h"

typedef struct Symbol Symbol;
typedef struct SymbolTable SymbolTable;

enum {
    MAX_DEGREE = 8
};

typedef struct {
    long coefficient;
    int degree;
    const Symbol *factors[MAX_DEGREE]; /* newest first */
} Term;

/* Terms are sorted, highest degree first, and none is zero. A zeroed Polynomial is 0. */
typedef struct {
    int count;
    const Term *terms;
} Polynomial;

Polynomial constant(long value);
Polynomial of_symbol(const Symbol *symbol);
Polynomial of_term(Term term);
Polynomial add(Polynomial left, Polynomial right);
Polynomial add_constant(Polynomial left, long right);
Polynomial subtract(Polynomial left, Polynomial right);
Polynomial scale(Polynomial polynomial, long factor);
/* Whether the product stays within the limits on degree and size. */
bool can_multiply(Polynomial left, Polynomial right);
Polynomial multiply(Polynomial left, Polynomial right);
/* Long division. What cannot be divided is left in 'remainder'. */
Polynomial divide(Polynomial dividend, Polynomial divisor, Polynomial *remainder);
Polynomial substitute(Polynomial polynomial, const Symbol *symbol, Polynomial value);

bool is_zero(Polynomial polynomial);
bool is_constant(Polynomial polynomial);
bool are_equal(Polynomial left, Polynomial right);
/* The first; one with coefficient 0 for 0. */
Term leading_term(Polynomial polynomial);
long constant_term(Polynomial polynomial);
/* Of the term with the same factors; 0 if there is none. */
long coefficient_like(Polynomial polynomial, const Term *term);
/* The greatest common divisor of the coefficients; 0 for 0. */
long content(Polynomial polynomial);
long common_divisor(long left, long right);
/* The symbol that the polynomial is, or NULL. */
const Symbol *as_symbol(Polynomial polynomial);
/* What multiplies the symbol. */
Polynomial coefficient_of(Polynomial polynomial, const Symbol *symbol);
/* Adds each symbol that occurs to the list, once. */
void collect_symbols(Polynomial polynomial, List *symbols);
/* Equal polynomials, and only those, have equal keys. */
const char *polynomial_key(Polynomial polynomial);

#endif
