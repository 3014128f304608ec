/* Constructors for IR nodes. An expression takes its location from its first operand. */
#ifndef GPCC_IR_BUILD_H
#define GPCC_IR_BUILD_H

#include "ir/ir.h"

Variable *new_variable(const char *name, const Type *type);
Function *new_function(const char *name, const Type *result);

/* Takes 'operand_count' operands. */
Expr *new_expr(ExprKind kind, const Type *type, int operand_count, ...);
Expr *new_expr_from_list(ExprKind kind, const Type *type, const List *operands);
/* Wraps the value to the type. */
Expr *new_integer(const Type *type, long value);
Expr *new_long(long value);
Expr *new_real(const Type *type, double value);
Expr *new_reference(Variable *variable);
Expr *new_dereference(Expr *pointer);
Expr *new_address(Expr *lvalue);
Expr *new_member(Expr *record, const Field *field);
Expr *new_offset(Expr *pointer, Expr *elements);
/* Returns the value itself if it has that type. */
Expr *new_convert(Expr *value, const Type *type);
Expr *new_unary(Operator op, Expr *operand);
Expr *new_binary(Operator op, Expr *left, Expr *right);
Expr *new_conditional(Expr *condition, Expr *then, Expr *otherwise);
Expr *new_comma(Expr *effect, Expr *value);
/* Converts the value to the target's type. */
Expr *new_assign(Expr *target, Expr *value);
Expr *new_update(Operator op, Expr *target, Expr *value);
Expr *new_call(Function *function, const List *arguments);
Expr *new_int(long value);
Expr *element_of(Expr *array, Expr *index);
Expr *byte_offset(Expr *pointer, Expr *bytes, const Type *result);
/* Moves the node's content to a new node, so that the node itself can become something around it. */
Expr *detach(Expr *node);

Stmt *new_stmt(StmtKind kind, Location location);
Stmt *new_block(void);
Stmt *new_declare(Variable *variable, Expr *value);
Stmt *new_evaluate(Expr *value);
Stmt *new_if(Expr *condition, Stmt *body);
void append_stmt(Stmt *block, Stmt *statement);
Variable *declare_in(Stmt *block, const char *name, Expr *value);
/* Appends 'for (long name = first; name < end; name += step) {}'. Returns the loop; its variable is
 * 'variable'. */
Stmt *append_counting_loop(Stmt *block, const char *name, Expr *first, Expr *end, Expr *step);
void append_assign(Stmt *block, Expr *target, Expr *value);
Stmt *append_if(Stmt *block, Expr *condition);
void prepend_stmts(Stmt *block, const List *statements);
Expr *identity_of(Operator op, const Type *type);

bool is_comparison(Operator op);
bool is_lvalue(const Expr *expr);
bool is_loop(const Stmt *statement);
const char *operator_spelling(Operator op);

#endif
