#include "ir/phrase.h"

Binding binding_of(Operator op)
{
    static const Binding bindings[] = {
        [OP_ADD] = BINDS_SUM,           [OP_SUBTRACT] = BINDS_SUM,
        [OP_MULTIPLY] = BINDS_PRODUCT,  [OP_DIVIDE] = BINDS_PRODUCT,
        [OP_REMAINDER] = BINDS_PRODUCT, [OP_SHIFT_LEFT] = BINDS_SHIFT,
        [OP_SHIFT_RIGHT] = BINDS_SHIFT, [OP_BIT_AND] = BINDS_BIT_AND,
        [OP_BIT_OR] = BINDS_BIT_OR,     [OP_BIT_XOR] = BINDS_BIT_XOR,
        [OP_LESS] = BINDS_RELATION,     [OP_LESS_EQUAL] = BINDS_RELATION,
        [OP_GREATER] = BINDS_RELATION,  [OP_GREATER_EQUAL] = BINDS_RELATION,
        [OP_EQUAL] = BINDS_EQUALITY,    [OP_NOT_EQUAL] = BINDS_EQUALITY,
        [OP_AND] = BINDS_AND,           [OP_OR] = BINDS_OR,
    };
    return bindings[op];
}

const char *bound(Phrase phrase, Binding least)
{
    return phrase.binding >= least ? phrase.text : format("(%s)", phrase.text);
}
