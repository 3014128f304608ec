/* Changes to the user's preprocessed text, which keep its line numbers. */
#ifndef GPCC_BACKEND_HOST_SPLICE_H
#define GPCC_BACKEND_HOST_SPLICE_H

#include "ir/ir.h"

typedef struct {
    const Unit *unit;
    List edits;
} Splice;

/* At one offset, text that closes comes first, innermost first; then text that opens, outermost first.
   So callers open a construct before those inside it, and close it after them. */
void open_at(Splice *splice, int offset, const char *text);
void close_at(Splice *splice, int offset, const char *text);
void replace_span(Splice *splice, Span span, const char *text);
/* The user's text with all the changes, after 'preamble'. */
const char *spliced_text(const Splice *splice, const char *preamble);
/* The blanks that start the line at this offset. */
const char *indentation_at(const Unit *unit, int offset);

#endif
