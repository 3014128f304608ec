/* What isolate.c and isolate_calls.c share. */
#ifndef GPCC_NORMALIZE_ISOLATION_H
#define GPCC_NORMALIZE_ISOLATION_H

#include "normalize/code.h"
#include "normalize/unsupported.h"
#include "support/refusal.h"

typedef struct {
    Code *code;
    Refusal *refusal;
    const List *program;
    Map externals; /* from a name to the one Variable that stands for it in all files */
    Map tables;    /* from a const Variable to the kernel's own copy */
    Map active;    /* from the key of a Function being copied to its copy */
    List calls;    /* of Expr: those that lead to the code at hand */
    long expression_count;
} Isolation;

/* Makes the body of a copied function the nest's own, with all that it refers to. */
void adopt_body(Isolation *isolation, Function *function);
/* Points the call at a copy of its callee, and adopts that. */
void adopt_call(Isolation *isolation, Expr *call);
/* Refuses the nest, with a note for each call that leads to the location. */
void refuse_use(Isolation *isolation, Location location, Objection objection);

#endif
