/* '#pragma gp' lines, parsed and checked. */
#ifndef GPCC_IR_DIRECTIVE_H
#define GPCC_IR_DIRECTIVE_H

#include "ir/ir.h"

typedef enum {
    DIRECTIVE_OFFLOAD,
    DIRECTIVE_RESIDENT,
    DIRECTIVE_ROUTINE,
} DirectiveKind;

typedef enum {
    CLAUSE_IN,
    CLAUSE_OUT,
    CLAUSE_INOUT,
    CLAUSE_PRIVATE,
    CLAUSE_REDUCTION,
} ClauseKind;

/* One name in a clause's list. The expressions of clauses are worked out above the loop. */
typedef struct {
    ClauseKind kind;
    Location location;
    Operator op;         /* of a reduction */
    Expr *target;        /* 'a' or 'grid->cells' */
    Expr *start, *count; /* of a[start:count]; NULL for a bare name */
    bool from_openmp;    /* taken from an 'omp parallel for' on the same loop */
} Clause;

typedef struct Directive {
    DirectiveKind kind;
    Location location;
    Span span;  /* the pragma's line, without its newline */
    int number; /* its place among those of its file, from 0 */
    Function *function;
    Stmt *statement;
    List clauses;        /* of Clause */
    List statics;        /* of Variable: the static locals from outside the loop that it names */
    bool is_independent; /* the user vouches that iterations do not conflict */
    int collapse;        /* 0 if not given */
    Expr *block[3];      /* NULL where not given */
    Expr *grid;          /* likewise */
    Expr *condition;     /* of if(); likewise */
} Directive;

#endif
