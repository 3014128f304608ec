/* What the parts of the IR's reader share.

   It descends recursively, with no tokens of its own. After the first problem it stands at the end of the
   text, so every loop ends, and each function returns something harmless. */
#ifndef GPCC_IR_TEXT_READER_H
#define GPCC_IR_TEXT_READER_H

#include "ir/text/words.h"
#include "support/map.h"

typedef struct {
    const char *text, *at;
    const char *problem; /* NULL so far */
    Unit *unit;
    Function *function;              /* the one being read */
    Map types, functions, variables; /* by key */
    List mentioned;                  /* of Function */
    Location last;
    int depth;
} IrReader;

typedef struct {
    const char *name;
    const char *key; /* interned, and different for namesakes */
} Label;

/* read_words.c. All skip blanks first, but no newline. */
void reject(IrReader *reader, const char *expected);
/* The next byte, which is not taken. */
char peek(IrReader *reader);
/* Takes the word or punctuation if it comes next. */
bool accept_word(IrReader *reader, const char *word);
void expect_word(IrReader *reader, const char *word);
/* Whether another item comes before 'closer'. If not, that is taken. */
bool has_item_before(IrReader *reader, const char *closer);
/* The position in the table of the word that was taken, or -1. */
int accept_one_of(IrReader *reader, const char *const *words);
int expect_one_of(IrReader *reader, const char *const *words);
void read_flags(IrReader *reader, void *object, const Flag *flags);
long read_long(IrReader *reader, long least, long most);
Text read_bytes(IrReader *reader);
const char *read_string(IrReader *reader);
const char *read_name(IrReader *reader);
Label read_label(IrReader *reader);
Location read_location(IrReader *reader);
/* Counts a level of recursion. Returns false, with a problem, past any depth that the front end makes. */
bool descend(IrReader *reader);

/* read_types.c */
void read_type_definitions(IrReader *reader);
/* From just after the '<', up to and with the '>'. */
const Type *read_type(IrReader *reader);

/* read_trees.c */
Function *function_labelled(IrReader *reader, Label label);
Variable *read_variable(IrReader *reader);
/* A block, with any marks above it. */
Stmt *read_body(IrReader *reader);

#endif
