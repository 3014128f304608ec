/* Gives a nest its own copy of its statement, and of every function that the statement calls. */
#ifndef GPCC_NORMALIZE_ISOLATE_H
#define GPCC_NORMALIZE_ISOLATE_H

#include "normalize/code.h"
#include "support/refusal.h"

/* 'program' (of Unit) holds the other files that may define a callee. Refuses what a kernel cannot do. */
void isolate(Code *code, Refusal *refusal, const List *program);

/* The function with a body that a call of this one runs, or NULL. */
Function *find_definition(const Function *function, const List *program);

#endif
