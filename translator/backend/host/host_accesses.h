/* What comes before an expression or a declaration of host code: what it touches, or an escape. */
#ifndef GPCC_BACKEND_HOST_HOST_ACCESSES_H
#define GPCC_BACKEND_HOST_HOST_ACCESSES_H

#include "backend/host/scopes.h"
#include "normalize/unsupported.h"
#include "residency/roles.h"

typedef struct {
    Glue *glue;
    Roles roles;
    Map site_at;    /* from Stmt to Site */
    Map is_written; /* of Site */
    const Function *function;
    int memo_count;        /* of the tests of callees */
    int time_loops;        /* around the code at hand: host loops that hold offloaded ones */
    bool is_in_short_loop; /* its statements announce only where the loop as a whole has declined to */
    bool has_landing;      /* the unit calls setjmp or its like */
    bool is_ending_main;   /* the function is 'main', and leaving it ends the program */
} Scopes;

#define RESUME_SCOPE "gpcc_in_scope = gpcc_scope;"

/* The names of the variables, with commas between. */
const char *list_of(const List *variables, const char *prefix, const char *suffix);
/* 'function' is gpcc_escape, or another with its parameters. */
const char *escape_through(Scopes *scopes, const char *function, Location location, const List *spared);
const char *escape_text(Scopes *scopes, Location location, const List *spared);
/* The same with a remark. Without the code's nodes, nothing is spared. The cause needs no cure. */
const char *escape(Scopes *scopes, Location location, int offset, const Nodes *nodes, Objection cause);
/* NULL if there is nothing to announce. */
const char *touch_text(const Scopes *scopes, const char *arguments, const char *call);
void redirect_heap_calls(Scopes *scopes, const Nodes *nodes);
/* 'whole' is the statement that consists of this expression, or NULL. */
void visit_expr(Scopes *scopes, Expr *expr, const Stmt *whole);
/* The declarators of one declaration, from child 'first' on. Returns how many there are. */
int visit_declaration(Scopes *scopes, const Stmt *parent, int first);

#endif
