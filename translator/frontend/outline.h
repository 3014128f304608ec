/* What can be known of a preprocessed text without parsing it: its lines, pragmas and tokens. */
#ifndef GPCC_FRONTEND_OUTLINE_H
#define GPCC_FRONTEND_OUTLINE_H

#include "frontend/directive_syntax.h"
#include "frontend/frontend.h"
#include "support/map.h"

enum {
    BRACKET_LIMIT = 1000,    /* brackets of any kind inside each other */
    STATEMENT_LIMIT = 5000,  /* loops, switches and ifs inside each other; each 'else if' is one more */
    OPERATOR_LIMIT = 50000,  /* operators in one statement, with those around it */
    EXPRESSION_LIMIT = 10000 /* the depth of an expression's tree; what is deeper is unsupported */
};

typedef struct {
    Span line;
    int words; /* just past 'gp', 'omp' or 'acc' */
    int next;  /* the first token of code after it */
    bool is_gp, is_openmp, is_openacc;
    DirectiveSyntax *syntax; /* of a 'gp' pragma that is well formed and not yet found misplaced */
    bool is_placed;          /* its statement or function was found */
} Pragma;

/* All three texts have the same length, so that one offset serves for each. */
typedef struct {
    const char *text;
    char *code;   /* tokens and blanks alone: no directives, comments or digraphs */
    char *parsed; /* what libclang gets */
    int length;
    int *line_starts;
    int line_count;
    List markers;       /* of LineMarker, in order */
    List pragmas;       /* of Pragma, in order */
    Map pragmas_above;  /* from a token's address in 'code' to the List of Pragma right above it */
    List generic_calls; /* the address in 'code' of each '__builtin_tgmath' */
    List foreign_words; /* likewise, of attributes that change meaning and that libclang would ignore */
    int reordered_from; /* where '#pragma scalar_storage_order' first stands, or else 'length' */
} Outline;

/* outline.c. Returns false after reporting that the text exceeds a limit. */
bool scan_outline(const Source *source, Outline *outline);

/* lines.c */
void index_lines(Outline *outline, const char *path);
/* 'at' is at the number of '# 12 "file" 1 3'. */
void add_line_marker(Outline *outline, int at);
Location location_at(const Outline *outline, int offset);
bool is_in_system_header(const Outline *outline, int offset);

/* tokens.c: on 'code'. At its end, a token is empty. */
Span token_at(const Outline *outline, int at); /* the first at or after 'at' */
Span token_after(const Outline *outline, Span token);
bool token_is(const Outline *outline, Span token, const char *spelling);
/* 'spellings' are separated by single spaces. */
bool token_is_any(const Outline *outline, Span token, const char *spellings);
bool is_word_token(const Outline *outline, Span token);
/* The token itself, or all up to the closing bracket if it opens one. */
Span group_at(const Outline *outline, int at);
/* The offset of the first of these bytes that is in no bracket opened since 'at', or else 'length'. */
int find_punctuation(const Outline *outline, int at, const char *bytes);
/* Whether one of the words is among the span's tokens. */
bool span_has_word(const Outline *outline, Span span, const char *spellings);
Span trimmed(const Outline *outline, Span span);
/* Just past the ':' of the label, 'case' or 'default' that starts here; zero if none does. */
int label_end(const Outline *outline, int at);
int statement_end(const Outline *outline, int at);
/* The name of the function whose definition starts here; empty if none does. */
Span nested_function_name(const Outline *outline, int at);
/* libclang leaves a leading '__extension__' or '[[...]]' out of a declaration that it begins at 'at'. */
int declaration_begin(const Outline *outline, int at);
unsigned long hash_text(const char *text, size_t length);
/* From 'text'. */
const char *span_text(const Outline *outline, Span span);

#endif
