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

/* One name in a clause's list. Texts are C expressions with macros expanded, valid above the loop. */
typedef struct {
    ClauseKind kind;
    Location location;
    Operator op;               /* of a reduction */
    Expr *target;              /* 'a' or 'grid->cells' */
    const char *target_text;   /* the same, as text */
    const char *start, *count; /* of a[start:count]; NULL for a bare name */
    bool from_openmp;          /* taken from an 'omp parallel for' on the same loop */
} Clause;

typedef struct Directive {
    DirectiveKind kind;
    Location location;
    Span span; /* the pragma's line, without its newline */
    Function *function;
    Stmt *statement;
    List clauses;          /* of Clause */
    bool is_independent;   /* the user vouches that iterations do not conflict */
    int collapse;          /* 0 if not given */
    const char *block[3];  /* NULL where not given */
    const char *grid;      /* likewise */
    const char *condition; /* of if(); likewise */
} Directive;

#endif
