/* What the two halves of the IR's writer share. */
#ifndef GPCC_IR_TEXT_WRITER_H
#define GPCC_IR_TEXT_WRITER_H

#include "ir/text/words.h"
#include "support/map.h"

/* Gives each object of one kind a label of its own: its name, and '#2' for the second of that name. */
typedef struct {
    Map of_object;
    Map namesakes; /* from an interned name to a List */
    List objects;  /* in the order of their first mention */
} Labels;

/* A zeroed one writes for people: bare names, and no locations. */
typedef struct {
    Text text;
    bool is_complete; /* it writes all that the reader needs */
    Labels types, functions, variables;
    Map is_defined;      /* of Variable: the text has given its type */
    Map is_named_unseen; /* of Variable: a function that is left out names it */
    Location last;
} IrWriter;

/* dump.c */
void write_expr(IrWriter *writer, const Expr *expr);
void write_variable(IrWriter *writer, const Variable *variable);
void write_function(IrWriter *writer, const Function *function);

/* write_unit.c */
const char *name_text(const IrWriter *writer, const char *name);
const char *type_text(IrWriter *writer, const Type *type);
const char *variable_label(IrWriter *writer, const Variable *variable);
const char *function_label(IrWriter *writer, const Function *function);
void write_flags(IrWriter *writer, const void *object, const Flag *flags);
/* Nothing if it is the same as the last. */
void write_location(IrWriter *writer, Location location);

#endif
