/* gcc's call of cc1, taken apart so that the same file can be run through it in other ways. */
#ifndef GPCC_DRIVER_COMPILER_CALL_H
#define GPCC_DRIVER_COMPILER_CALL_H

#include "support/list.h"

typedef struct {
    List original;     /* the whole command */
    const char *input; /* NULL if there is none */
    const char *output;
    const char *standard_input; /* a file that holds what the user piped in, or NULL */
    /* Commands without an output. The first two read the user's file. */
    List preprocess;    /* writes nothing else */
    List diagnose;      /* gives gcc's messages and dependency file */
    List compile;       /* gives gcc's other side files, such as coverage notes */
    List code_flags;    /* those that decide what the text means and what code it becomes */
    List message_flags; /* those that decide which messages appear, and how */
} CompilerCall;

CompilerCall parse_compiler_call(const List *command);

#endif
