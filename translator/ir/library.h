/* The functions of the C library, and gcc's built-ins, that a kernel may call. */
#ifndef GPCC_IR_LIBRARY_H
#define GPCC_IR_LIBRARY_H

#include "ir/ir.h"

typedef enum {
    LIBRARY_PURE,    /* the result depends on the arguments alone: sqrt, abs, cexp, __builtin_popcount */
    LIBRARY_OUTPUTS, /* pure, but stores one value through each pointer argument: frexp, sincos */
    LIBRARY_COPY,    /* memcpy, memmove */
    LIBRARY_FILL,    /* memset */
    LIBRARY_PRINT,   /* printf, puts, putchar, and fprintf, fputs, fflush on stdout or stderr */
    LIBRARY_STOP,    /* exit, abort, __assert_fail */
} LibraryKind;

/* A LIBRARY_STOP function that stands for a call through a pointer which the kernel cannot make. */
#define UNKNOWN_CALLEE "unknown callee"

typedef struct {
    const char *name; /* without '__builtin_' */
    LibraryKind kind;
} LibraryFunction;

/* NULL if the user's code defines the function, or if a kernel cannot call it. */
const LibraryFunction *find_library_function(const Function *function);
/* The same table, by a name without '__builtin_'. */
const LibraryFunction *library_function_named(const char *name);

/* For a call of a LIBRARY_PRINT or LIBRARY_STOP function: why a kernel cannot make it, as in
   "its format is not a string literal", or NULL. A call that passes has no pointer arguments
   but stdout, stderr, string literals, and choices between literals by '?:'. */
const char *why_call_cannot_print(const Expr *call);
/* 1 if the expression is 'stdout', 2 if it is 'stderr', else 0. */
int stream_number(const Expr *expr);

#endif
