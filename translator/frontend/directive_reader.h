/* What the directives' scanner, grammar and actions share. */
#ifndef GPCC_FRONTEND_DIRECTIVE_READER_H
#define GPCC_FRONTEND_DIRECTIVE_READER_H

#include "frontend/directive_syntax.h"

typedef struct {
    const char *text;
    DirectiveSyntax *syntax;
    int at;          /* the offset that the scanner has reached */
    int depth;       /* of brackets; words are keywords only outside them */
    bool has_name;   /* the directive's name is behind us */
    bool lacks_name; /* the text is clauses alone */
    ClauseKind kind; /* of the list being read */
    Operator op;     /* likewise */
} DirectiveReader;

/* Keeps only the first fault. */
void reject_directive(DirectiveReader *reader, int at, const char *message);
/* 'expected' holds the names (of char *) of the tokens that would have done. */
void reject_token(DirectiveReader *reader, Span token, const List *expected);
/* The token for a word outside all brackets. An unknown word is a fault. */
int keyword_token(DirectiveReader *reader, Span word);

void add_list_item(DirectiveReader *reader, Span target, Span start, Span count);
void set_reduction_operator(DirectiveReader *reader, Span spelling);
void set_argument(DirectiveReader *reader, Span keyword, Span *slot, Span argument);

#endif
