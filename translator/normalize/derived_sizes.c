#include "normalize/derived_sizes.h"

#include "ir/walk.h"

typedef struct {
    Map is_assigned; /* of Variable: anywhere in the function */
    Map is_named;    /* of Variable: in the loop */
} Uses;

static bool is_fixed(const Uses *uses, const Variable *variable)
{
    return variable->storage == STORAGE_AUTOMATIC && variable->type->kind == TYPE_INTEGER &&
           !variable->is_addressed && !variable->is_volatile && !map_get(&uses->is_assigned, variable) &&
           map_get(&uses->is_named, variable);
}

static bool is_product_of_sizes(const Uses *uses, const Expr *value)
{
    const Nodes nodes = nodes_of_expr(value);
    int variable_count = 0;
    FOR_EACH (const Expr, node, nodes.expressions) {
        const bool is_step = node->op == OP_ADD || node->op == OP_SUBTRACT || node->op == OP_MULTIPLY;
        if (node->kind == EXPR_VARIABLE && is_fixed(uses, node->variable))
            variable_count++;
        else if (node->type->kind != TYPE_INTEGER ||
                 (node->kind != EXPR_INTEGER && node->kind != EXPR_CONVERT &&
                  (node->kind != EXPR_BINARY || !is_step)))
            return false;
    }
    return variable_count > 1 && without_conversions(value)->op == OP_MULTIPLY;
}

List derived_sizes(const Stmt *loop, const Function *function)
{
    Uses uses = {0};
    const Nodes all = nodes_of_stmt(function->body);
    const Nodes own = nodes_of_stmt(loop);
    FOR_EACH (const Expr, expr, all.expressions)
        if ((expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE) && variable_of(expr->operands[0]))
            map_put(&uses.is_assigned, variable_of(expr->operands[0]), expr);
    FOR_EACH (const Expr, expr, own.expressions)
        if (expr->kind == EXPR_VARIABLE)
            map_put(&uses.is_named, expr->variable, expr);

    List declarations = {0};
    FOR_EACH (const Stmt, statement, all.statements) {
        if (statement->kind == STMT_UNSUPPORTED)
            return (List){0};
        if (statement->kind == STMT_DECLARE && statement->value && is_fixed(&uses, statement->variable) &&
            is_product_of_sizes(&uses, statement->value))
            list_append(&declarations, statement);
    }
    return declarations;
}

void expand_derived_sizes(const Stmt *loop, const Function *function)
{
    const List declarations = derived_sizes(loop, function);
    Map products = {0};
    FOR_EACH (const Stmt, declaration, declarations)
        map_put(&products, declaration->variable, declaration->value);
    const Nodes own = nodes_of_stmt(loop);
    FOR_EACH (Expr, expr, own.expressions)
        if (expr->kind == EXPR_VARIABLE && map_get(&products, expr->variable))
            *expr = *copy_expr(map_get(&products, expr->variable), NULL);
}
