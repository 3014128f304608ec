/* Runs a nest on symbols in place of values, to find its loops and the address of each access. */
#ifndef GPCC_ANALYSIS_TRACE_TRACE_H
#define GPCC_ANALYSIS_TRACE_TRACE_H

#include "analysis/nest.h"

/* Fills in the objects, levels and accesses of an isolated nest, or its refusal. */
void trace(Nest *nest);

/* The parameter that holds what is at this place before the nest. 'name' serves if it is new. */
const Symbol *load_symbol(Object *object, Polynomial offset, const Type *type, const char *name);

/* Whether a nest for the host may call this library function, which keeps none of its arguments. */
bool has_known_effects(const Function *function);

/* A scalar inside an aggregate. */
typedef struct {
    long offset;
    const Type *type;
    const Path *path;
} Member;

/* Of Member, in order. Empty for a scalar, and for a large aggregate or one with unions or bit-fields. */
List scalar_members(const Type *type, const Path *path);

#endif
