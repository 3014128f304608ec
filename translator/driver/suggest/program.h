/* The files of the user's program, joined by their calls. */
#ifndef GPCC_DRIVER_SUGGEST_PROGRAM_H
#define GPCC_DRIVER_SUGGEST_PROGRAM_H

#include "ir/options.h"
#include "ir/walk.h"

typedef struct {
    List units;     /* of Unit */
    List functions; /* of Function: each definition once, callers before their callees but for recursion */
    Map sources;    /* from a Unit to its ProgramFile */
    Map named;      /* from an interned name, or place in the source, to the Function defined there */
    List addressed; /* of Function: those that a pointer may lead to */
} JoinedProgram;

typedef struct {
    Unit *unit;
    const char *folder; /* where it was compiled */
    TranslateOptions options;
} ProgramFile;

/* 'files' are of ProgramFile. */
JoinedProgram join_files(const List *files);

/* Absolute, without links, and interned. The location lies in the function. */
const char *source_path(const JoinedProgram *program, const Function *function, Location location);
/* Of Function: the definitions that a call may reach. Empty for any other expression. */
List callees_of(const JoinedProgram *program, const Expr *expr);
/* Of Expr: those that the statement itself works out. For a loop, those of each iteration. */
List own_expressions(const Stmt *statement);
/* Of Stmt: those right inside it. */
List parts_of(const Stmt *statement);

#endif
