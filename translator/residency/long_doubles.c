#include "residency/long_doubles.h"

#include "ir/build.h"
#include "ir/walk.h"

static bool is_number(const Type *type)
{
    return is_arithmetic(type) || is_long_double(type);
}

bool is_long_double_operation(const Expr *expr)
{
    if (expr->kind != EXPR_UNSUPPORTED || expr->construct != CONSTRUCT_LONG_DOUBLE)
        return false;
    for (int i = 0; i < expr->operand_count; i++)
        if (!is_number(expr->operands[i]->type))
            return false;
    return is_number(expr->type);
}

/* The trace knows nothing of an intrinsic's value. */
static Expr *unknown(const Type *type)
{
    return new_expr(EXPR_INTRINSIC, type, 0);
}

static Expr *changed(Expr *lvalue)
{
    return new_update(OP_ADD, lvalue, unknown(lvalue->type));
}

/* The node does not say which operator it is. The first of two operands may be assigned, a 'long double'
   alone may be incremented, and a later operand may be skipped. */
static Expr *effect_of(const Expr *operation, int position)
{
    Expr *operand = operation->operands[position];
    const Variable *variable = operand->kind == EXPR_VARIABLE ? operand->variable : NULL;
    if (position > 0)
        return new_conditional(unknown(int_type()), new_convert(operand, void_type()), unknown(void_type()));
    if (!is_lvalue(operand) || operand->is_volatile)
        return operand;
    if (!is_long_double(operand->type))
        return operation->operand_count > 1 ? changed(operand) : operand;
    if (variable && !variable->is_addressed && variable->storage != STORAGE_EXTERNAL)
        return unknown(void_type());
    const Type *bytes = integer_type(operand->type->size, false);
    return changed(new_dereference(new_convert(new_address(operand), pointer_type(bytes))));
}

Stmt *without_long_doubles(Stmt *statement)
{
    Nodes nodes = nodes_of_stmt(statement);
    bool has_any = false;
    FOR_EACH (const Expr, expr, nodes.expressions)
        has_any |= is_long_double_operation(expr);
    if (!has_any)
        return statement;
    Stmt *copy = copy_stmt(statement, &(Map){0});
    nodes = nodes_of_stmt(copy);
    FOR_EACH (Expr, expr, nodes.expressions) {
        if (!is_long_double_operation(expr))
            continue;
        Expr *value = unknown(expr->type);
        for (int i = expr->operand_count - 1; i >= 0; i--)
            value = new_comma(effect_of(expr, i), value);
        value->location = expr->location;
        *expr = *value;
    }
    return copy;
}
