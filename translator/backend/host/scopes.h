/* Spells a residency plan, and the call sites of offloaded loops, as changes to the user's text. */
#ifndef GPCC_BACKEND_HOST_SCOPES_H
#define GPCC_BACKEND_HOST_SCOPES_H

#include "backend/host/glue.h"
#include "residency/plan.h"

#define RESUME_SCOPE "gpcc_in_scope = gpcc_scope;"

/* A loop that is offloaded. */
typedef struct {
    const Stmt *loop;
    const Directive *directive;
    const char *launch;
    bool is_open;
} Site;

typedef struct {
    Glue *glue;
    const ResidencyPlan *plan;
    Map site_at;    /* from Stmt to Site */
    Map is_written; /* of Site */
    const Function *function;
    int memo_count;        /* of the tests of callees */
    bool is_in_short_loop; /* its statements report only where the loop as a whole has declined to */
} Scopes;

/* scopes.c */

/* Writes the call site of each (of Site), and all that keeps data on the device between them. */
void write_scopes(Glue *glue, const List *sites, const ResidencyPlan *plan);

/* host_accesses.c */

/* 'function' is gpcc_escape, or another with its parameters. */
const char *escape_through(Scopes *scopes, const char *function, Location location, const List *spared);
const char *escape_text(Scopes *scopes, Location location, const List *spared);
/* NULL if the call is. */
const char *touch_text(const Scopes *scopes, const char *arguments, const char *call);
void redirect_heap_calls(Scopes *scopes, const HostAccess *access);
void write_before(Scopes *scopes, const Action *action);
void write_expression(Scopes *scopes, const Action *action);
void write_bulk_copy(Scopes *scopes, const Action *action);

/* touches.c */

typedef struct {
    const char *arguments; /* declarations that the call needs */
    const char *call; /* an expression, which gives 1 if a scattered loop is short; NULL without touches */
} TouchCall;

TouchCall write_touches(Glue *glue, const Touches *touches);

/* callees.c */

/* Statements that resume the scope, or escape. */
const char *before_calls(Scopes *scopes, const Calls *around);
/* 'again' comes after each call, unless it is NULL. */
void surround_calls(Scopes *scopes, const Calls *around, const char *again);
/* For other files, and for calls through pointers. */
void list_instrumented_functions(Scopes *scopes);

/* observers.c */

void write_stop(Scopes *scopes, const Action *action);
void write_observation(Scopes *scopes, const Action *action);
/* Tells the runtime of the unit's threads, handlers and mappings. */
void write_expectations(Glue *glue, const ResidencyPlan *plan);

/* guards.c */

/* The declaration of a guard, for a variable that is in scope. */
const char *guard_text(Glue *glue, const Variable *variable, int offset);
void guard_declaration(Glue *glue, const Function *function, const Stmt *block, const Stmt *declaration);
/* Guards that must stand outside a statement. If it has any, call close_guards after all edits inside it. */
bool open_guards(Glue *glue, const Exposure *exposure, const Function *function, const Stmt *statement);
void close_guards(Glue *glue, const Stmt *statement);

#endif
