/* A name is a variable, a function's result, or all the pointer members that are spelled alike. Each
   assignment and each argument joins two names. A pointer and the pointers that it leads to count as one. */
#include "driver/suggest/arrays.h"

#include "support/intern.h"

static const void *name_of_variable(const Variable *variable)
{
    return variable->storage == STORAGE_EXTERNAL ? (const void *)intern(variable->name) : variable;
}

static const void *root_of(const Arrays *arrays, const void *name)
{
    while (name && map_get(&arrays->joined_to, name))
        name = map_get(&arrays->joined_to, name);
    return name;
}

/* NULL if it has none. */
static const void *name_of(const Arrays *arrays, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return name_of_variable(expr->variable);
    if (expr->kind == EXPR_MEMBER && expr->type->kind == TYPE_POINTER)
        return intern(format(".%s", expr->field->name));
    if (expr->kind == EXPR_CALL) {
        const List callees = callees_of(arrays->program, expr);
        /* What allocators return has no name in common, so only functions of arrays count. */
        for (int i = 0; i < expr->operand_count; i++)
            if (expr->operands[i]->type->kind == TYPE_POINTER)
                return list_last(&callees);
        return NULL;
    }
    const int operand = expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_COMMA;
    return operand < expr->operand_count && expr->operands[operand] ? name_of(arrays, expr->operands[operand])
                                                                    : NULL;
}

static void join_names(Arrays *arrays, const void *name, const Expr *value)
{
    if (!value || value->type->kind != TYPE_POINTER)
        return;
    const void *one = root_of(arrays, name), *other = root_of(arrays, name_of(arrays, value));
    if (one && other && one != other)
        map_put(&arrays->joined_to, one, other);
}

static void join_arguments(Arrays *arrays, const Expr *call)
{
    const List callees = callees_of(arrays->program, call);
    FOR_EACH (const Function, callee, callees) {
        const int first = call->function->kind == FUNCTION_INDIRECT;
        FOR_EACH (const Variable, parameter, callee->parameters)
            if (first + parameter_index < call->operand_count)
                join_names(arrays, parameter, call->operands[first + parameter_index]);
    }
}

Arrays join_array_names(const JoinedProgram *program)
{
    Arrays arrays = {.program = program};
    FOR_EACH (const Function, function, program->functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        FOR_EACH (const Stmt, statement, nodes.statements) {
            if (statement->kind == STMT_DECLARE)
                join_names(&arrays, statement->variable, statement->value);
            if (statement->kind == STMT_RETURN)
                join_names(&arrays, function, statement->value);
        }
        FOR_EACH (const Expr, expr, nodes.expressions) {
            if (expr->kind == EXPR_ASSIGN)
                join_names(&arrays, name_of(&arrays, expr->operands[0]), expr->operands[1]);
            join_arguments(&arrays, expr);
        }
    }
    return arrays;
}

static void add_array(const Arrays *arrays, const Expr *expr, List *found)
{
    if (name_of(arrays, expr))
        list_add_unique(found, root_of(arrays, name_of(arrays, expr)));
}

static void add_uses_of(const Arrays *arrays, const Expr *expr, ArrayUses *uses)
{
    if (expr->kind == EXPR_OFFSET)
        add_array(arrays, expr, &uses->used);
    const bool stores =
        (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE) && !variable_of(expr->operands[0]);
    /* As 'memcpy' and 'qsort' do. */
    const bool may_fill = expr->kind == EXPR_CALL && expr->function->is_system && expr->operand_count > 0 &&
                          expr->operands[0]->type->kind == TYPE_POINTER;
    if (stores || may_fill)
        add_array(arrays, expr->operands[0], &uses->written);
}

void add_array_uses(const Arrays *arrays, const Stmt *statement, ArrayUses *uses)
{
    List reached = {0};
    list_append(&reached, statement);
    FOR_EACH (const Stmt, code, reached) {
        const Nodes nodes = nodes_of_stmt(code);
        FOR_EACH (const Expr, expr, nodes.expressions) {
            add_uses_of(arrays, expr, uses);
            const List callees = callees_of(arrays->program, expr);
            FOR_EACH (const Function, callee, callees)
                list_add_unique(&reached, callee->body);
        }
    }
}

static bool writes_any(const ArrayUses *writer, const ArrayUses *user)
{
    FOR_EACH (const void, array, writer->written)
        if (list_contains(&user->used, array))
            return true;
    return false;
}

bool do_interfere(const ArrayUses *one, const ArrayUses *other)
{
    return writes_any(one, other) || writes_any(other, one);
}
