/* Gives each call in a nest its own copy of the function that it runs. */
#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "normalize/function_pointers.h"
#include "normalize/isolate.h"
#include "normalize/isolation.h"
#include "normalize/supplied_functions.h"
#include "normalize/variable_arguments.h"
#include "support/arena.h"
#include "support/intern.h"

static bool arguments_fit(const Expr *call, const Function *definition)
{
    const int extra = call->operand_count - definition->parameters.count;
    if (extra < 0 || (extra > 0 && !definition->is_variadic))
        return false;
    FOR_EACH (const Variable, parameter, definition->parameters) {
        const Type *given = call->operands[parameter_index]->type;
        if (given != parameter->type && !(is_scalar(given) && is_scalar(parameter->type)))
            return false;
    }
    return call->type == definition->result;
}

static Function *copy_function(Isolation *isolation, const Function *definition)
{
    Function *copy = arena_copy(definition, sizeof *definition);
    Map renamed = {0};
    copy->parameters = (List){0};
    FOR_EACH (const Variable, parameter, definition->parameters) {
        Variable *own = arena_copy(parameter, sizeof *parameter);
        own->is_restrict = false;
        map_put(&renamed, parameter, own);
        list_append(&copy->parameters, own);
    }
    copy->body = copy_stmt(definition->body, &renamed);
    list_append(&isolation->code->functions, copy);
    return copy;
}

static bool is_literal_text(const Expr *expr)
{
    expr = without_conversions(expr);
    return expr->kind == EXPR_DECAY && expr->operands[0]->kind == EXPR_STRING;
}

static bool is_changed_in(const Nodes *nodes, const Variable *variable)
{
    FOR_EACH (const Expr, node, nodes->expressions)
        if ((node->kind == EXPR_ASSIGN || node->kind == EXPR_UPDATE) &&
            variable_of(node->operands[0]) == variable)
            return true;
    return variable->is_addressed;
}

static void replace_parameter(const Nodes *nodes, const Variable *parameter, const Expr *argument)
{
    FOR_EACH (const Expr, node, nodes->expressions)
        for (int i = 0; node->kind == EXPR_CALL && i < node->operand_count; i++) {
            Expr *operand = without_conversions(node->operands[i]);
            if (operand->kind == EXPR_VARIABLE && operand->variable == parameter)
                *operand = *copy_expr(argument, NULL);
        }
}

/* A kernel prints only literals, so 'fail("singular")' hands its text on to the calls inside it.
   Likewise 'integrate(f)' hands on the function. */
static void pass_on_constants(const Expr *call)
{
    const Nodes nodes = nodes_of_stmt(call->function->body);
    FOR_EACH (const Variable, parameter, call->function->parameters) {
        const Expr *argument = call->operands[parameter_index];
        if ((function_named_by(argument) || is_literal_text(argument)) && !is_changed_in(&nodes, parameter))
            replace_parameter(&nodes, parameter, argument);
    }
}

/* A call of an active function is recursion only if it hands on the same constants. */
static const char *activation_key(const Expr *call, const Function *definition)
{
    const char *key = format("%p", (const void *)definition);
    for (int i = 0; i < call->operand_count; i++) {
        const Expr *argument = without_conversions(call->operands[i]);
        const void *text = is_literal_text(argument) ? argument->operands[0]->bytes : NULL;
        key = format("%s %p", key, text ? text : (const void *)function_named_by(argument));
    }
    return intern(key);
}

/* The program takes the addresses of many functions that the loop never calls. */
static bool can_be_called(Isolation *isolation, const Expr *call, Function *callee)
{
    Code *code = isolation->code;
    const Code before = *code;
    const Refusal refusal_before = *isolation->refusal;
    adopt_call(isolation, direct_call(call, callee));
    const bool is_possible = !isolation->refusal->reason && code->missing.count == before.missing.count &&
                             !objection_to_expr(direct_call(call, callee), code).what;
    *isolation->refusal = refusal_before;
    code->missing.count = before.missing.count;
    code->functions.count = before.functions.count;
    return is_possible;
}

/* Returns whether the call now has a function that can be adopted. */
static bool resolve_pointer(Isolation *isolation, Expr *call)
{
    Function *named = function_named_by(call->operands[0]);
    if (named && direct_call(call, named)) {
        *call = *direct_call(call, named);
        const Objection objection = objection_to_expr(call, isolation->code);
        if (objection.what)
            refuse_use(isolation, call->location, objection);
        return !objection.what;
    }
    const List candidates = possible_callees(call, isolation->program);
    List callees = {0};
    FOR_EACH (const Variable, candidate, candidates)
        if (can_be_called(isolation, call, candidate->function))
            list_append(&callees, candidate);
    if (candidates.count == 0) {
        list_append(&isolation->code->missing, call);
        return false;
    }
    /* If none can be called, the error is about what holds them back. */
    call->function = new_dispatcher(call, callees.count > 0 ? &callees : &candidates);
    return true;
}

void adopt_call(Isolation *isolation, Expr *call)
{
    Code *code = isolation->code;
    if (code->is_instrumented && map_get(code->is_instrumented, call->function))
        return;
    if (call->function->kind == FUNCTION_INDIRECT && !resolve_pointer(isolation, call))
        return;
    const Function *definition = find_definition(call->function, isolation->program);
    if (!definition && !code->is_for_host)
        definition = find_supplied_function(call);
    const Expr *outer = list_last(&isolation->calls);
    if (!definition && !code->is_for_host && !(outer && outer->function->is_system))
        definition = find_signed_gamma(call->function, code->function->unit, isolation->program);
    if (!definition) {
        if (code->is_for_host || find_library_function(call->function))
            return;
        list_append(&code->missing, call);
        return;
    }
    const bool can_fix_arguments =
        !code->is_for_host && !map_get(&isolation->active, activation_key(call, definition));
    if (!arguments_fit(call, definition) || (definition->is_variadic && !can_fix_arguments)) {
        refuse_use(isolation, call->location, mismatched_call(definition));
        return;
    }
    FOR_EACH (const Variable, parameter, definition->parameters)
        call->operands[parameter_index] = new_convert(call->operands[parameter_index], parameter->type);

    const char *key = activation_key(call, definition);
    Function *active = map_get(&isolation->active, key);
    if (active) {
        call->function = active;
        map_put(&code->is_recursive, active, active);
        return;
    }
    call->function = copy_function(isolation, definition);
    if (definition->is_variadic)
        fix_variable_arguments(call);
    FOR_EACH (const Variable, parameter, call->function->parameters)
        map_put(&code->is_local, parameter, parameter);
    if (!code->is_for_host) {
        reveal_indirect_calls(call->function->body);
        pass_on_constants(call);
    }
    map_put(&isolation->active, key, call->function);
    list_append(&isolation->calls, call);
    adopt_body(isolation, call->function);
    isolation->calls.count--;
    map_put(&isolation->active, key, NULL);
}
