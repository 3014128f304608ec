/* What a kernel cannot do, and what the user can do instead. */
#ifndef GPCC_NORMALIZE_UNSUPPORTED_H
#define GPCC_NORMALIZE_UNSUPPORTED_H

#include "analysis/nest.h"

typedef struct {
    const char *what; /* as in "inline assembly"; NULL if there is no objection */
    const char *cure;
} Objection;

/* These look at one node. In a nest for the host they object only to what hides its effects. */
Objection objection_to_stmt(const Stmt *statement, const Nest *nest);
Objection objection_to_expr(const Expr *expr, const Nest *nest);
Objection mismatched_call(const Function *definition);

#endif
