/* Residency: the calls with which host code announces what it touches, and the call sites among them. */
#ifndef GPCC_BACKEND_HOST_SCOPES_H
#define GPCC_BACKEND_HOST_SCOPES_H

#include "backend/host/glue.h"
#include "ir/options.h"
#include "residency/exposure.h"

/* A loop that is offloaded. */
typedef struct {
    const Stmt *loop;
    const Directive *directive;
    const char *launch;
    bool is_open;
    const Offload *offload; /* NULL if it is open */
} Site;

/* Writes the call site of each (of Site), and all that keeps data on the device between them. */
void write_scopes(Glue *glue, const List *sites, const TranslateOptions *options);

/* touches.c */

typedef struct {
    bool is_repeated; /* the host access is made more than once for one execution */
    bool is_in_time_loop;
    bool may_decline; /* the nest is a loop whose statements could announce for themselves */
} TouchOptions;

typedef struct {
    const char *arguments; /* declarations that the call needs */
    const char *call;      /* an expression; NULL if there is nothing to announce */
    bool may_decline;      /* the call gives 1 if it has left the announcing to the loop's statements */
} Touches;

/* Whether a host access for the nest might cover a whole array, though it touches little of it. */
bool is_coarse(const Nest *nest, const Exposure *exposure);
/* Writes the function that announces the accesses of a nest for the host. */
Touches write_touches(Glue *glue, const Nest *nest, const Exposure *exposure, TouchOptions options);

/* guards.c */

/* The declaration of a guard, for a variable that is in scope. */
const char *guard_text(Glue *glue, const Variable *variable, int offset);
void guard_declaration(Glue *glue, const Function *function, const Stmt *block, const Stmt *declaration);
/* Guards that must stand outside a statement. If it has any, call close_guards after all edits inside it. */
bool open_guards(Glue *glue, const Exposure *exposure, const Function *function, const Stmt *statement);
void close_guards(Glue *glue, const Stmt *statement);

#endif
