/* What a kernel cannot do, and what the user can do instead. */
#ifndef GPCC_NORMALIZE_UNSUPPORTED_H
#define GPCC_NORMALIZE_UNSUPPORTED_H

#include "normalize/code.h"

typedef struct {
    const char *what; /* as in "inline assembly"; NULL if there is no objection */
    const char *cure;
} Objection;

/* These look at one node. In a nest for the host they object only to what hides its effects. */
Objection objection_to_stmt(const Stmt *statement, const Code *code);
Objection objection_to_expr(const Expr *expr, const Code *code);
Objection mismatched_call(const Function *definition);

#endif
