/* The code that is under analysis. */
#ifndef GPCC_NORMALIZE_CODE_H
#define GPCC_NORMALIZE_CODE_H

#include "ir/directive.h"
#include "support/map.h"

/* A statement, and a copy of it that passes may change. */
typedef struct {
    Stmt *original;
    Function *function; /* that holds the original */
    bool is_for_host;   /* it stays on the host, and only its effects are wanted */
    /* Of Function: those that report their own accesses, and so are not followed. */
    const Map *is_instrumented;
    Stmt *root;       /* a copy, in which each call has its own copy of the function called */
    List functions;   /* of Function: those copies */
    Map copies;       /* from the original's nodes to the root's */
    Map is_local;     /* of Variable */
    Map is_recursive; /* of Function */
    List missing;     /* of Expr: calls of functions that other files must supply */
    bool is_search;   /* the program might never reach some of its iterations */
} Code;

#endif
