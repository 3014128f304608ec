/* The text of an expression, with what decides whether it needs parentheses. */
#ifndef GPCC_IR_PHRASE_H
#define GPCC_IR_PHRASE_H

#include "ir/ir.h"

/* How tightly an expression holds together, loosest first. */
typedef enum {
    BINDS_COMMA,
    BINDS_ASSIGNMENT,
    BINDS_CONDITIONAL,
    BINDS_OR,
    BINDS_AND,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_EQUALITY,
    BINDS_RELATION,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_PREFIX,
    BINDS_POSTFIX,
} Binding;

typedef struct {
    const char *text;
    Binding binding;
} Phrase;

/* Of a binary operator. */
Binding binding_of(Operator op);
/* The text, in parentheses if it binds less tightly than 'least'. */
const char *bound(Phrase phrase, Binding least);

#endif
