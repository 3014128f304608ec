/* Visiting, copying and comparing trees. */
#ifndef GPCC_IR_WALK_H
#define GPCC_IR_WALK_H

#include "ir/ir.h"
#include "support/map.h"

/* Every node of a tree, parents first, in source order. Calls are not followed. */
typedef struct {
    List statements, expressions;
} Nodes;

Nodes nodes_of_stmt(const Stmt *statement);
Nodes nodes_of_expr(const Expr *expr);

/* Of Function, each once: those that the unit defines or calls, with one for each call through a pointer. */
List functions_named_in(const Unit *unit);

/* A deep copy. Variables that the tree declares are copied too and entered in 'renamed', old to
   new; any other variable found there is replaced as well. Each node is entered likewise.
   'renamed' may be NULL for an expression that declares nothing. */
Stmt *copy_stmt(const Stmt *statement, Map *renamed);
Expr *copy_expr(const Expr *expr, Map *renamed);

/* Whether the two are written alike. */
bool same_expr(const Expr *left, const Expr *right);
/* Any call counts as one. */
bool has_side_effects(const Expr *expr);
bool mentions_variable(const Expr *expr, const Variable *variable);
/* Whether it is a static local that the text declares before the statement. */
bool is_outer_static(const Variable *variable, const Stmt *statement);
bool contains_stmt(const Stmt *outer, const Stmt *inner);
/* Whether some node of it is written like the part. */
bool mentions_expr(const Expr *expr, const Expr *part);
/* Whether a goto or a switch can jump into it. */
bool can_be_entered(const Stmt *statement);
/* The variable that an lvalue is, or is a member of; NULL if a pointer leads to it. */
Variable *variable_of(const Expr *lvalue);
Expr *without_conversions(const Expr *expr);
/* Whether it has static storage that no other file can name. */
bool is_private_static(const Variable *variable);
/* Whether the loader may lead calls of this definition to another module's. */
bool is_interposable(const Function *function);
/* Whether it is declared as 'f()', or not at all. */
bool lacks_prototype(const Function *function);
/* Whether the unit only declares it, and it is not the system's. */
bool is_in_another_file(const Function *function);

#endif
