#include "normalize/function_pointers.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"

void reveal_indirect_calls(const Stmt *body)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (Expr, expr, nodes.expressions) {
        const Expr *call =
            expr->kind == EXPR_UNSUPPORTED && expr->operand_count == 1 ? expr->operands[0] : NULL;
        if (!call || call->kind != EXPR_CALL || call->function->kind != FUNCTION_INDIRECT)
            continue;
        const Location location = expr->location;
        *expr = *call;
        expr->location = location;
    }
}

Function *function_named_by(const Expr *expr)
{
    expr = without_conversions(expr);
    const Variable *variable = expr->kind == EXPR_ADDRESS ? variable_of(expr->operands[0]) : NULL;
    return variable ? variable->function : NULL;
}

static bool has_types_of(const Function *function, const Expr *call)
{
    if (function->result != call->type || function->is_variadic ||
        function->parameters.count != call->operand_count - 1)
        return false;
    FOR_EACH (const Variable, parameter, function->parameters) {
        const Type *given = call->operands[parameter_index + 1]->type;
        if (given != parameter->type &&
            (given->kind != TYPE_POINTER || parameter->type->kind != TYPE_POINTER))
            return false;
    }
    return true;
}

List possible_callees(const Expr *call, const List *program)
{
    List units = list_copy(program);
    list_add_unique(&units, call->function->unit);
    List callees = {0};
    FOR_EACH (const Unit, unit, units)
        FOR_EACH (Variable, variable, unit->variables)
            if (variable->function && has_types_of(variable->function, call))
                list_append(&callees, variable);
    return callees;
}

Expr *direct_call(const Expr *call, Function *callee)
{
    if (!has_types_of(callee, call))
        return NULL;
    List arguments = {0};
    FOR_EACH (const Variable, parameter, callee->parameters)
        list_append(&arguments, new_convert(call->operands[parameter_index + 1], parameter->type));
    Expr *direct = new_call(callee, &arguments);
    direct->location = call->location;
    return direct;
}

static Expr *compare_callee(Operator op, const Function *dispatcher, Variable *callee)
{
    Variable *pointer = list_at(&dispatcher->parameters, 0);
    return new_binary(op, new_reference(pointer),
                      new_convert(new_address(new_reference(callee)), pointer->type));
}

static Stmt *call_and_return(const Function *dispatcher, Function *callee, Location location)
{
    List arguments = {0};
    FOR_EACH (Variable, parameter, dispatcher->parameters)
        list_append(&arguments, new_reference(parameter));
    Expr *call = new_call((Function *)dispatcher, &arguments);
    call->location = location;
    Stmt *leave = new_stmt(STMT_RETURN, location);
    Stmt *block = new_block();
    if (callee->result->kind == TYPE_VOID)
        append_stmt(block, new_evaluate(direct_call(call, callee)));
    else
        leave->value = direct_call(call, callee);
    append_stmt(block, leave);
    return block;
}

Function *new_dispatcher(const Expr *call, const List *callees)
{
    Function *dispatcher = arena_copy(call->function, sizeof *call->function);
    dispatcher->kind = FUNCTION_ORDINARY;
    dispatcher->body = new_block();
    Stmt *check = new_if(new_integer(int_type(), 1), new_block());
    check->location = call->location;
    check->name = format("'%s' points to a function that the kernel does not have", dispatcher->name);
    append_stmt(dispatcher->body, check);
    FOR_EACH (Variable, callee, *callees) {
        Expr *differs = compare_callee(OP_NOT_EQUAL, dispatcher, callee);
        check->condition = callee_index == 0 ? differs : new_binary(OP_AND, check->condition, differs);
        Stmt *branch = call_and_return(dispatcher, callee->function, call->location);
        const bool is_last = callee == list_last(callees);
        append_stmt(dispatcher->body,
                    is_last ? branch : new_if(compare_callee(OP_EQUAL, dispatcher, callee), branch));
    }
    return dispatcher;
}
