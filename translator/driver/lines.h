/* Walking preprocessed text a line at a time. */
#ifndef GPCC_DRIVER_LINES_H
#define GPCC_DRIVER_LINES_H

#include "support/lexeme.h"
#include "support/text.h"

/* A zeroed Line stands before the first one. */
typedef struct {
    const char *begin, *end; /* 'end' is at the newline, or at the end of the text */
} Line;

typedef struct {
    long number;
    const char *file; /* as gcc quotes it, without the quotation marks */
    bool enters, returns, is_system;
} LineMarker;

bool next_line(const Text *text, Line *line);
char *line_string(Line line);
/* Appends the line and a newline. */
void append_line(Text *text, Line line);

/* If 'word' comes next, whole, after any blanks: what follows it. Otherwise NULL, as for a NULL cursor. */
const char *after_word(const char *cursor, const char *word);
/* What follows '#name' on the line, or NULL. */
const char *after_directive(Line line, const char *name);
/* The closing quote of the literal that opens at 'cursor', or else the end of the line. */
const char *literal_end(const char *cursor);
bool parse_line_marker(Line line, LineMarker *marker);

#endif
