/* Residency: the calls with which host code announces what it touches, and the call sites among them. */
#ifndef GPCC_EMIT_GLUE_SCOPES_H
#define GPCC_EMIT_GLUE_SCOPES_H

#include "analysis/residency/exposure.h"
#include "emit/glue/glue.h"
#include "translate.h"

/* A loop that is offloaded. */
typedef struct {
    const Stmt *loop;
    const Directive *directive;
    const char *launch;
    bool is_open;
} Site;

/* Writes the call site of each (of Site), and all that keeps data on the device between them. */
void write_scopes(Glue *glue, const List *sites, const TranslateOptions *options);

typedef struct {
    bool is_repeated; /* the announcement is made more than once for one execution */
    bool is_in_time_loop;
} TouchOptions;

/* Returns the statement that announces the accesses of a nest for the host; NULL if there are none. */
const char *write_touches(Glue *glue, const Nest *nest, const Exposure *exposure, TouchOptions options);

#endif
