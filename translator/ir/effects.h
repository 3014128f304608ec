/* What the functions of the C library that host code may call do to the program's memory. */
#ifndef GPCC_IR_EFFECTS_H
#define GPCC_IR_EFFECTS_H

#include "ir/ir.h"

enum {
    EFFECT_READS_CLOCK = 1,
    EFFECT_USES_STREAM = 2, /* a standard one, unless an argument is another */
    EFFECT_CHANGES_FILES = 4,
    EFFECT_LOOKS_AT_FILES = 8,
    EFFECT_SLEEPS = 16,
    EFFECT_OWNS_RESULT = 32, /* it returns a pointer into the library's own memory */
    /* By any of these, another process may learn that its turn has come, or be waited for. */
    EFFECTS_OUTSIDE = EFFECT_USES_STREAM | EFFECT_CHANGES_FILES | EFFECT_LOOKS_AT_FILES | EFFECT_SLEEPS,
};

/* What a call does with one argument. */
typedef enum {
    USE_NONE = '-',
    USE_STREAM = 'F',
    USE_TEXT = 's',        /* reads a string */
    USE_ANY_BYTES = 'u',   /* may read and write anything in the object */
    USE_INPUT = 'i',       /* reads the one thing that it points to */
    USE_OUTPUT = 'o',      /* may write that */
    USE_END_POINTER = 'e', /* the same, with a pointer into the first argument */
    USE_SIZE = 'n',        /* the product of these is the size for the next two */
    USE_READ = 'r',
    USE_WRITE = 'w', /* may write */
} ArgumentUse;

/* Whether this table, or that of ir/library.h, gives the name a meaning. */
bool is_library_name(const char *name);
/* Whether the function is in this table. Then it keeps no argument, but may return one or store one. */
bool has_listed_effects(const Function *function);
/* The EFFECT_ flags; none for a function that is not listed. */
unsigned effects_of(const Function *function);
/* For a listed function. Follows a literal format of printf or scanf. */
ArgumentUse argument_use(const Expr *call, int argument);
/* What printf may do with this argument, under a format that is not known. */
ArgumentUse printed_use(const Expr *argument);
/* The argument that is the call's stream, or NULL. */
const Expr *stream_argument(const Expr *call);

/* Without '__builtin_'. */
const char *plain_name(const Function *function);
/* Whether it is the system's, under one of these names: patterns, each followed by a space. */
bool is_one_of(const Function *function, const char *names);
/* Whether the call names errno, or prints what it holds. */
bool uses_errno(const Expr *call);
/* free, calloc and realloc: the runtime must see these calls. */
bool is_heap_function(const Function *function);

#endif
