/* IR as people read it. */
#ifndef GPCC_IR_DESCRIBE_H
#define GPCC_IR_DESCRIBE_H

#include "ir/ir.h"

/* For messages: about as the user wrote it, without conversions, as in "w->cells[i + 1].mass". */
const char *describe_expr(const Expr *expr);
const char *describe_type(const Type *type);

/* The IR's text form, with every type and conversion. */
const char *dump_function(const Function *function);

/* Checks the rules of ir/ir.h. A violation is an internal error that names 'stage'. */
void verify_function(const Function *function, const char *stage);

#endif
