/* The pragmas of OpenMP and OpenACC. They serve to edit the user's text, so a stored unit has none. */
#ifndef GPCC_IR_FOREIGN_H
#define GPCC_IR_FOREIGN_H

#include "ir/directive.h"

/* A word of a directive's name, or a clause. */
typedef struct {
    const char *name;
    const char *argument; /* the first token in its parentheses, or "" */
    Span span;            /* with those */
    List variables;       /* of Variable: those that it lists */
} ForeignWord;

typedef struct {
    Location location;
    Span line;
    bool is_openacc;
    bool is_active; /* gcc obeys it */
    bool is_mark;   /* -fgp-marks names its language */
    List words;     /* of ForeignWord; not empty */
    List clauses;   /* of Clause: its 'private' and 'reduction', as far as ours can say the same */
} ForeignPragma;

/* Of ForeignPragma: those right above the statement, in order. */
List foreign_pragmas_of(const Unit *unit, const Stmt *statement);
/* Its first word among 'names', which single spaces separate; or NULL. */
const ForeignWord *find_foreign_word(const ForeignPragma *pragma, const char *names);
bool starts_with_word(const ForeignPragma *pragma, const char *names);
/* The same for any of the statement's pragmas that gcc obeys. */
const ForeignWord *find_active_word(const Unit *unit, const Stmt *statement, const char *names);
/* Of Variable: those that all such clauses list. */
List variables_in_clauses(const Unit *unit, const Stmt *statement, const char *names);
/* What the pragmas that gcc obeys mean for the statement; NULL if there are none. */
OpenMP *summarise_pragmas(const List *pragmas);

/* Has the text that gcc compiles say this instead. */
void respell_pragma(Unit *unit, Span span, const char *text);
/* Takes one of the statement's pragmas out of that text. */
void drop_pragma(Unit *unit, Stmt *statement, ForeignPragma *pragma);

typedef struct {
    Span span;
    const char *text;
} Respelling;

#endif
