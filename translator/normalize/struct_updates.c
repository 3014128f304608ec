#include "normalize/struct_updates.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "normalize/isolate.h"

static Expr *aggregate_of(Expr *value)
{
    if (value && value->kind == EXPR_LITERAL)
        value = value->operands[0];
    return value && value->kind == EXPR_AGGREGATE && value->operand_count == value->type->fields.count ? value
                                                                                                       : NULL;
}

/* The members that a function does nothing but put together, or NULL. */
static Expr *returned_aggregate(const Function *function)
{
    const List *statements = &function->body->children;
    const Stmt *last = list_last(statements);
    if (!last || last->kind != STMT_RETURN || !last->value)
        return NULL;
    const Stmt *first = statements->items[0];
    const bool is_named = statements->count == 2 && first->kind == STMT_DECLARE &&
                          last->value->kind == EXPR_VARIABLE && last->value->variable == first->variable;
    return aggregate_of(is_named ? first->value : statements->count == 1 ? last->value : NULL);
}

/* Whether each member's new value takes nothing from the variable but that same member. */
static bool keeps_members_apart(const Expr *aggregate, const Variable *variable)
{
    FOR_EACH (const Field, field, aggregate->type->fields) {
        const Expr *value = aggregate->operands[field_index];
        if (!value || !is_scalar(field->type))
            return false;
        int uses = 0;
        const Nodes nodes = nodes_of_expr(value);
        FOR_EACH (const Expr, node, nodes.expressions) {
            if (node->kind == EXPR_ASSIGN || node->kind == EXPR_UPDATE ||
                (node->kind == EXPR_CALL && !node->function->is_system))
                return false;
            uses += node->kind == EXPR_VARIABLE && node->variable == variable;
            uses -= node->kind == EXPR_MEMBER && node->field == field &&
                    node->operands[0]->kind == EXPR_VARIABLE && node->operands[0]->variable == variable;
        }
        if (uses != 0)
            return false;
    }
    return true;
}

/* Declares the call's other arguments in the block, and returns the members in terms of them. */
static Expr *expanded_call(const Expr *call, Variable *variable, const List *program, Stmt *block)
{
    const Function *function = find_definition(call->function, program);
    const Expr *aggregate = function ? returned_aggregate(function) : NULL;
    if (!aggregate || function->parameters.count != call->operand_count)
        return NULL;
    Map renamed = {0};
    FOR_EACH (const Variable, parameter, function->parameters) {
        Expr *argument = call->operands[parameter_index];
        if (argument->type != parameter->type || parameter->is_addressed)
            return NULL;
        Variable *stand_in = variable;
        if (argument->kind != EXPR_VARIABLE || argument->variable != variable) {
            stand_in = new_variable(parameter->name, parameter->type);
            append_stmt(block, new_declare(stand_in, argument));
        }
        map_put(&renamed, parameter, stand_in);
    }
    return copy_expr(aggregate, &renamed);
}

void split_struct_updates(Stmt *body, const List *program)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (Stmt, statement, nodes.statements) {
        if (statement->kind != STMT_EXPRESSION || statement->value->kind != EXPR_ASSIGN)
            continue;
        const Expr *target = statement->value->operands[0];
        Expr *value = statement->value->operands[1];
        if (target->kind != EXPR_VARIABLE || target->type->kind != TYPE_RECORD || target->type->is_union ||
            target->variable->is_addressed || !mentions_variable(value, target->variable))
            continue;
        Stmt *block = new_block();
        block->has_braces = true;
        const Expr *aggregate = value->kind == EXPR_CALL
                                    ? expanded_call(value, target->variable, program, block)
                                    : aggregate_of(value);
        if (!aggregate || !keeps_members_apart(aggregate, target->variable))
            continue;
        FOR_EACH (const Field, field, target->type->fields)
            append_stmt(block, new_evaluate(new_assign(new_member(copy_expr(target, NULL), field),
                                                       aggregate->operands[field_index])));
        *statement = *block;
    }
}
