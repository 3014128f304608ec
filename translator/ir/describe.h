/* IR as people read it. */
#ifndef GPCC_IR_DESCRIBE_H
#define GPCC_IR_DESCRIBE_H

#include "ir/ir.h"

/* For messages: about as the user wrote it, without conversions, as in "w->cells[i + 1].mass". */
const char *describe_expr(const Expr *expr);
const char *describe_type(const Type *type);
/* The fewest digits that give this constant back, with no suffix. */
const char *describe_number(const Expr *constant);

/* How the made-up name of an anonymous struct or union member starts. */
#define ANONYMOUS_FIELD_PREFIX "gpcc_anonymous_"
bool is_anonymous_field(const Field *field);

/* The IR's text form, with every type and conversion. */
const char *dump_function(const Function *function);
const char *intrinsic_name(Intrinsic intrinsic);

/* Checks the rules of ir/ir.h. A violation is an internal error that names 'stage'. */
void verify_function(const Function *function, const char *stage);

#endif
