/* The syntax of a directive. Its C expressions are only delimited here; libclang reads them later. */
#ifndef GPCC_FRONTEND_DIRECTIVE_SYNTAX_H
#define GPCC_FRONTEND_DIRECTIVE_SYNTAX_H

#include "ir/directive.h"

/* Every span that is absent is zero. */
typedef struct {
    ClauseKind kind;
    Operator op;
    Span target, start, count;
} ClauseSyntax;

typedef struct {
    DirectiveKind kind;
    Span name;
    List clauses; /* of ClauseSyntax */
    Span collapse, block[3], grid, condition;
    bool is_independent;
    const char *fault; /* the first thing wrong with it, or NULL */
    int fault_at;
} DirectiveSyntax;

/* 'words' is what follows '#pragma gp' in 'text'; it cannot begin at zero. Prints nothing. */
DirectiveSyntax *parse_directive(const char *text, Span words);
/* The same for clauses alone, as if 'offload' stood before them. */
DirectiveSyntax *parse_clauses(const char *text, Span words);

#endif
