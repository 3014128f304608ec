/* The symbols of polynomials. Asking twice for the same function of the same operands gives the same one. */
#ifndef GPCC_SYMBOLIC_SYMBOL_H
#define GPCC_SYMBOLIC_SYMBOL_H

#include "ir/ir.h"
#include "support/map.h"
#include "symbolic/condition.h"

typedef enum {
    SYMBOL_PLAIN,     /* a parameter, or else unknown */
    SYMBOL_COUNTER,   /* how many iterations of its loop have gone before */
    SYMBOL_QUOTIENT,  /* 'left' / 'right', as in C */
    SYMBOL_REMAINDER, /* 'left' % 'right' */
    SYMBOL_CHOICE,    /* 'condition' ? 'left' : 'right' */
} SymbolKind;

/* Bit d is set if a value is computed from the counter at depth d. */
typedef unsigned long Sources;

/* What a value is while all loops inside the outermost are in their first iteration. Least known first. */
typedef enum {
    START_UNKNOWN,
    START_ALIKE, /* the same in every iteration of the outermost loop */
    START_ZERO,
} Start;

/* The symbols of one analysis, and what has been made of them. A zeroed one is empty. Each symbol and
   condition knows its table, so only what starts from nothing is given one. */
struct SymbolTable {
    Map symbols, conditions; /* by interned keys */
    Map ranges, projections; /* isl's answers */
    Map parameter_named;     /* from its name in isl */
};

struct Symbol {
    SymbolKind kind;
    SymbolTable *table;
    int number; /* larger for a newer one; no two share it, even across tables */
    int depth;  /* of the innermost loop that changes it: 1 for the outermost, 0 for none */
    Sources sources;
    Start start;
    Polynomial left, right;
    const Condition *condition;
    Operator extreme;  /* of a choice: OP_MINIMUM or OP_MAXIMUM if it is one */
    bool is_magnitude; /* a real whose sign bit is clear */
    bool has_low, has_high;
    Polynomial low, high;  /* inclusive */
    Polynomial factors[2]; /* of a product of two varying numbers; else zero */
    Polynomial stands_for; /* in a condition: what is compared, if that is not affine */

    /* A parameter is a value that the host works out before the loop, into 'variable'. */
    Variable *variable;
    Expr *definition;            /* over older parameters; NULL for a load or an address */
    const struct Object *object; /* it is the address of this variable, or is loaded from here */
    bool is_load;
    Polynomial offset; /* of the load */
};

/* NULL for a constant. */
SymbolTable *table_of(Polynomial polynomial);

/* The symbol filed under 'key', or a new, blank one that is. With a NULL key it is always new. */
Symbol *keyed_symbol(SymbolTable *table, const char *key, bool *is_new);
Symbol *new_unknown(SymbolTable *table, int depth, Sources sources);
Symbol *new_counter(SymbolTable *table, int depth);
/* Some function of the two, told apart from others by 'name'. */
Symbol *unknown_function(SymbolTable *table, const char *name, Polynomial left, Polynomial right);
void limit_to_type(Symbol *symbol, const Type *type);

/* Makes the symbol a parameter, held in a new variable. */
void give_variable(Symbol *symbol, const char *name, const Type *type);
/* The parameter with this definition. */
Symbol *computed_parameter(SymbolTable *table, Expr *definition);
/* The parameter that a variable holds, or NULL. */
const Symbol *parameter_of(const Variable *variable);

Polynomial quotient_of(Polynomial dividend, Polynomial divisor);
Polynomial remainder_of(Polynomial dividend, Polynomial divisor);
Polynomial product_of(Polynomial left, Polynomial right);
Polynomial choice_of(const Condition *condition, Polynomial left, Polynomial right);
Polynomial maximum_of(Polynomial left, Polynomial right);
Polynomial minimum_of(Polynomial left, Polynomial right);

/* Whether it is made of parameters alone. */
bool is_invariant(Polynomial polynomial);
/* Whether each term is invariant, or a constant times one symbol. */
bool is_affine(Polynomial polynomial);
bool is_never_negative(Polynomial polynomial);
int depth_of(Polynomial polynomial);
Sources sources_of(Polynomial polynomial);
Start start_of(Polynomial polynomial);
Polynomial invariant_part(Polynomial polynomial);
/* Of Symbol: those that are not parameters. */
List varying_symbols(Polynomial polynomial);

#endif
