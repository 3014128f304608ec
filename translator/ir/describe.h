/* IR as people read it. */
#ifndef GPCC_IR_DESCRIBE_H
#define GPCC_IR_DESCRIBE_H

#include "ir/ir.h"

/* For messages: about as the user wrote it, without conversions, as in "w->cells[i + 1].mass". */
const char *describe_expr(const Expr *expr);
/* The user's own text where that can be found, and else the same. Fit only for messages. */
const char *quote_expr(const Expr *expr);
const char *describe_type(const Type *type);
/* What is left of a type without its pointers and arrays; and its text, given that of this base. */
const Type *base_type(const Type *type);
const char *derived_type(const Type *type, const char *base);
/* The fewest digits that give this constant back, with no suffix. */
const char *describe_number(const Expr *constant);

/* How the made-up name of an anonymous struct or union member starts. */
#define ANONYMOUS_FIELD_PREFIX "gpcc_anonymous_"
bool is_anonymous_field(const Field *field);
/* Whether the text holds a name that gpcc has made up. */
bool is_made_up(const char *text);

/* The IR's text form, with every type and conversion. */
const char *dump_function(const Function *function);
const char *expr_name(ExprKind kind);
const char *intrinsic_name(Intrinsic intrinsic);

/* Says how a function with a body breaks the rules of ir/ir.h, and where; NULL if it does not. */
const char *find_violation(const Function *function, Location *where);
/* A violation is an internal error that names 'pass'. */
void verify_function(const Function *function, const char *pass);

#endif
