/* A call through a pointer becomes a choice among the functions whose addresses are taken. */
#ifndef GPCC_NORMALIZE_FUNCTION_POINTERS_H
#define GPCC_NORMALIZE_FUNCTION_POINTERS_H

#include "ir/ir.h"

/* Turns the front end's unsupported nodes into calls of FUNCTION_INDIRECT functions. */
void reveal_indirect_calls(const Stmt *body);
/* NULL unless the expression is just a function's name. */
Function *function_named_by(const Expr *expr);
/* Of Variable: the stand-ins of the functions with the right types, in the call's unit and the program. */
List possible_callees(const Expr *call, const List *program);
/* The call of a callee with the same arguments; NULL if it has other types. */
Expr *direct_call(const Expr *call, Function *callee);
/* A definition for the call's function. The host must find that the pointer is one of the callees. */
Function *new_dispatcher(const Expr *call, const List *callees);

#endif
