/* From gcc's preprocessed text to the IR. Nothing outside this folder sees libclang. */
#ifndef GPCC_FRONTEND_FRONTEND_H
#define GPCC_FRONTEND_FRONTEND_H

#include "ir/ir.h"

typedef struct {
    const char *path; /* as the user named it */
    const char *text; /* from 'gcc -E', macros in pragmas expanded already; ends with a NUL */
    size_t length;
    /* Of char *: the user's flags that change what C means: -std=, -ansi, -fopenmp, -fshort-enums,
       -f[un]signed-char, -fpack-struct, -fsingle-precision-constant and their kin. */
    List language_flags;
} Source;

/* Lowers every function that the user's code defines. What the IR cannot express becomes an
   unsupported node, silently. Faulty directives are reported as errors and left out.
   A text beyond the limits of outline.h is an error too, and gives an empty unit. To reach those
   limits, call this on a stack of 512 MiB, with LIBCLANG_NOTHREADS set. */
Unit *parse_unit(const Source *source);
/* The same file under the same flags, with another text. */
Unit *parse_again(const Unit *unit, const char *text, size_t length);

#endif
