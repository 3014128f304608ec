/* From a place in preprocessed text back to the line and column that the user sees. */
#ifndef GPCC_SUPPORT_SOURCE_LINE_H
#define GPCC_SUPPORT_SOURCE_LINE_H

#include "support/diagnostic.h"

typedef struct {
    int line;
    int column;       /* on the screen, as gcc counts: tabs stop every 8, and a character has its width */
    int width;        /* of the token there */
    const char *text; /* the line, tabs expanded; NULL if the file cannot be read */
} SourceLine;

/* A token that came out of a macro is placed at the macro's use. */
SourceLine find_source_line(Location location);
/* What the user wrote for this many bytes of preprocessed text, macros and all. NULL if that is not known. */
const char *find_source_text(Location location, int length);

#endif
