/* Formulas over polynomials: when an access happens. Equal formulas are the same object. */
#ifndef GPCC_SYMBOLIC_CONDITION_H
#define GPCC_SYMBOLIC_CONDITION_H

#include "symbolic/polynomial.h"

typedef enum {
    CONDITION_ALWAYS,
    CONDITION_NEVER,
    CONDITION_NOT_NEGATIVE, /* 'polynomial' >= 0 */
    CONDITION_ZERO,
    CONDITION_NOT_ZERO,
    CONDITION_BOTH,
    CONDITION_EITHER,
} ConditionKind;

typedef struct Condition Condition;

struct Condition {
    ConditionKind kind;
    SymbolTable *table;    /* NULL for always and never */
    Polynomial polynomial; /* affine, unless invariant */
    const Condition *left, *right;
    int depth;         /* as for a symbol */
    bool is_invariant; /* the host can evaluate it before the loop */
    long size;         /* comparisons in it */
};

const Condition *always(void);
const Condition *never(void);
const Condition *not_negative(Polynomial polynomial);
const Condition *equals_zero(Polynomial polynomial);
const Condition *both(const Condition *left, const Condition *right);
/* The same, but it leaves out comparisons that others imply plainly. For tests that many pairs add to. */
const Condition *all_of(const Condition *left, const Condition *right);
const Condition *either(const Condition *left, const Condition *right);
const Condition *negation(const Condition *condition);
/* A new condition about which nothing is known. */
const Condition *unknown_condition(SymbolTable *table, int depth);

/* The parts (of Condition) that must all hold. */
List conjuncts(const Condition *condition);
/* The conjuncts of 'condition' that 'context' does not have. */
const Condition *beyond(const Condition *condition, const Condition *context);

#endif
