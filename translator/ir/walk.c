#include "ir/walk.h"

#include <string.h>

#include "support/arena.h"

static void collect_stmt(const Stmt *statement, Nodes *nodes);

static void collect_expr(const Expr *expr, Nodes *nodes)
{
    if (!expr)
        return;
    list_append(&nodes->expressions, expr);
    if (expr->kind == EXPR_BLOCK)
        collect_stmt(expr->statements, nodes);
    for (int i = 0; i < expr->operand_count; i++)
        collect_expr(expr->operands[i], nodes);
}

static void collect_stmt(const Stmt *statement, Nodes *nodes)
{
    if (!statement)
        return;
    list_append(&nodes->statements, statement);
    FOR_EACH (const Stmt, child, statement->children)
        collect_stmt(child, nodes);
    collect_expr(statement->length, nodes);
    collect_expr(statement->value, nodes);
    collect_expr(statement->condition, nodes);
    collect_expr(statement->step, nodes);
    collect_stmt(statement->body, nodes);
    collect_stmt(statement->otherwise, nodes);
}

Nodes nodes_of_stmt(const Stmt *statement)
{
    Nodes nodes = {0};
    collect_stmt(statement, &nodes);
    return nodes;
}

Nodes nodes_of_expr(const Expr *expr)
{
    Nodes nodes = {0};
    collect_expr(expr, &nodes);
    return nodes;
}

List functions_named_in(const Unit *unit)
{
    List named = list_copy(&unit->functions);
    Map is_named = {0};
    FOR_EACH (const Function, function, unit->functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        FOR_EACH (const Expr, call, nodes.expressions) {
            if (call->kind != EXPR_CALL || call->function->body || map_get(&is_named, call->function))
                continue;
            map_put(&is_named, call->function, call);
            list_append(&named, call->function);
        }
    }
    return named;
}

static Variable *copy_variable(const Variable *variable, Map *renamed)
{
    Variable *copy = arena_copy(variable, sizeof *variable);
    if (renamed)
        map_put(renamed, variable, copy);
    return copy;
}

Expr *copy_expr(const Expr *expr, Map *renamed)
{
    if (!expr)
        return NULL;
    Expr *copy = arena_copy(expr, sizeof *expr);
    if (renamed)
        map_put(renamed, expr, copy);
    if (expr->kind == EXPR_VARIABLE && renamed && map_get(renamed, expr->variable))
        copy->variable = map_get(renamed, expr->variable);
    else if (expr->kind == EXPR_LITERAL)
        copy->variable = copy_variable(expr->variable, renamed);
    else if (expr->kind == EXPR_BLOCK)
        copy->statements = copy_stmt(expr->statements, renamed);
    copy->operands = NEW_ARRAY(Expr *, expr->operand_count);
    for (int i = 0; i < expr->operand_count; i++)
        copy->operands[i] = copy_expr(expr->operands[i], renamed);
    return copy;
}

Stmt *copy_stmt(const Stmt *statement, Map *renamed)
{
    if (!statement)
        return NULL;
    Stmt *copy = arena_copy(statement, sizeof *statement);
    if (renamed)
        map_put(renamed, statement, copy);
    if (statement->kind == STMT_DECLARE)
        copy->variable = copy_variable(statement->variable, renamed);
    copy->children = (List){0};
    FOR_EACH (const Stmt, child, statement->children)
        list_append(&copy->children, copy_stmt(child, renamed));
    copy->length = copy_expr(statement->length, renamed);
    copy->value = copy_expr(statement->value, renamed);
    copy->condition = copy_expr(statement->condition, renamed);
    copy->step = copy_expr(statement->step, renamed);
    copy->body = copy_stmt(statement->body, renamed);
    copy->otherwise = copy_stmt(statement->otherwise, renamed);
    return copy;
}

static bool same_payload(const Expr *left, const Expr *right)
{
    switch (left->kind) {
    case EXPR_INTEGER:
    case EXPR_PART:
    case EXPR_REAL: /* by its bits, which tell -0.0 from 0.0 */
        return left->integer == right->integer;
    case EXPR_STRING:
        return memcmp(left->bytes, right->bytes, (size_t)left->type->size) == 0;
    case EXPR_VARIABLE:
        return left->variable == right->variable;
    case EXPR_MEMBER:
    case EXPR_AGGREGATE:
        return left->field == right->field;
    case EXPR_CALL:
        /* Each call may have its own copy of the function. */
        return left->function->unit == right->function->unit &&
               strcmp(left->function->name, right->function->name) == 0;
    case EXPR_LITERAL:
    case EXPR_BLOCK:
    case EXPR_UNSUPPORTED:
        return false;
    default:
        return left->is_postfix == right->is_postfix && left->intrinsic == right->intrinsic;
    }
}

bool same_expr(const Expr *left, const Expr *right)
{
    if (!left || !right)
        return left == right;
    if (left->kind != right->kind || left->op != right->op || left->type != right->type ||
        left->operand_count != right->operand_count || !same_payload(left, right))
        return false;
    for (int i = 0; i < left->operand_count; i++)
        if (!same_expr(left->operands[i], right->operands[i]))
            return false;
    return true;
}

bool has_side_effects(const Expr *expr)
{
    const Nodes nodes = nodes_of_expr(expr);
    FOR_EACH (const Expr, node, nodes.expressions)
        if (node->kind == EXPR_ASSIGN || node->kind == EXPR_UPDATE || node->kind == EXPR_CALL)
            return true;
    return false;
}

bool mentions_variable(const Expr *expr, const Variable *variable)
{
    const Nodes nodes = nodes_of_expr(expr);
    FOR_EACH (const Expr, node, nodes.expressions)
        if (node->kind == EXPR_VARIABLE && node->variable == variable)
            return true;
    return false;
}

bool is_outer_static(const Variable *variable, const Stmt *statement)
{
    return variable->storage == STORAGE_STATIC_LOCAL && variable->declared_at <= statement->span.begin;
}

bool contains_stmt(const Stmt *outer, const Stmt *inner)
{
    const Nodes nodes = nodes_of_stmt(outer);
    return list_contains(&nodes.statements, inner);
}

Variable *variable_of(const Expr *lvalue)
{
    while (lvalue->kind == EXPR_MEMBER || lvalue->kind == EXPR_PART)
        lvalue = lvalue->operands[0];
    return lvalue->kind == EXPR_VARIABLE ? lvalue->variable : NULL;
}

Expr *without_conversions(const Expr *expr)
{
    while (expr->kind == EXPR_CONVERT)
        expr = expr->operands[0];
    return (Expr *)expr;
}

bool mentions_expr(const Expr *expr, const Expr *part)
{
    const Nodes nodes = nodes_of_expr(expr);
    FOR_EACH (const Expr, node, nodes.expressions)
        if (same_expr(node, part))
            return true;
    return false;
}

bool can_be_entered(const Stmt *statement)
{
    const Nodes nodes = nodes_of_stmt(statement);
    FOR_EACH (const Stmt, inner, nodes.statements)
        if (inner->kind == STMT_LABEL || inner->kind == STMT_CASE)
            return true;
    return false;
}

bool is_in_another_file(const Function *function)
{
    return !function->body && !function->is_system && !function->is_static &&
           function->kind != FUNCTION_INDIRECT;
}

bool is_private_static(const Variable *variable)
{
    return variable->storage == STORAGE_INTERNAL || variable->storage == STORAGE_STATIC_LOCAL;
}

bool is_interposable(const Function *function)
{
    return function->body && function->unit && function->unit->may_be_interposed && !function->is_static &&
           !function->is_inline && !function->is_system && !function->is_replaceable;
}

bool lacks_prototype(const Function *function)
{
    return !function->body && function->is_variadic && function->parameters.count == 0;
}
