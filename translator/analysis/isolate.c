#include "analysis/isolate.h"

#include <string.h>

#include "analysis/function_pointers.h"
#include "analysis/supplied_functions.h"
#include "analysis/unsupported.h"
#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/intern.h"
#include "transform/derived_sizes.h"
#include "transform/local_allocations.h"
#include "transform/order_evaluation.h"
#include "transform/selections.h"
#include "transform/struct_updates.h"
#include "transform/variable_arguments.h"

enum {
    MAX_EXPRESSIONS = 400000, /* of a loop, with each call expanded */
    MAX_HOST_EXPRESSIONS = 20000,
    MAX_TABLE_SIZE = 4096
};

typedef struct {
    Nest *nest;
    const List *program;
    Map externals; /* from a name to the one Variable that stands for it in all files */
    Map tables;    /* from a const Variable to the kernel's own copy */
    Map active;    /* from the key of a Function being copied to its copy */
    List calls;    /* of Expr: those that lead to the code at hand */
    long expression_count;
} Isolation;

static void adopt(Isolation *isolation, Function *function);

Function *find_definition(const Function *function, const List *program)
{
    if (function->body)
        return (Function *)function;
    if (function->is_static || function->is_system)
        return NULL;
    FOR_EACH (const Unit, unit, *program)
        FOR_EACH (Function, candidate, unit->functions)
            if (!candidate->is_static && strcmp(candidate->name, function->name) == 0)
                return candidate;
    return NULL;
}

static void explain(Isolation *isolation, Location location, Objection objection)
{
    Refusal *refusal = &isolation->nest->refusal;
    if (!refuse(refusal, "it uses %s", objection.what))
        return;
    FOR_EACH (const Expr, call, isolation->calls)
        add_note(refusal, call->location, "the loop reaches it through this call of '%s'",
                 call->function->name);
    add_note(refusal, location, "it is used here");
    add_note(refusal, location, "%s", objection.cure);
}

static bool has_label(const Stmt *statement)
{
    const Nodes nodes = nodes_of_stmt(statement);
    FOR_EACH (const Stmt, inner, nodes.statements)
        if (inner->kind == STMT_LABEL || inner->kind == STMT_CASE)
            return true;
    return false;
}

/* 'if (DEBUG) dump();' must not stop a loop from being offloaded. */
static void drop_dead_branches(const Stmt *body)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (Stmt, statement, nodes.statements) {
        if (statement->kind != STMT_IF || statement->condition->kind != EXPR_INTEGER)
            continue;
        Stmt **dead = statement->condition->integer ? &statement->otherwise : &statement->body;
        if (*dead && !has_label(*dead))
            *dead = new_block();
    }
}

static Variable *own_table(Isolation *isolation, const Variable *variable)
{
    if (!map_get(&isolation->tables, variable)) {
        Variable *table = arena_copy(variable, sizeof *variable);
        table->storage = STORAGE_CONSTANT;
        map_put(&isolation->tables, variable, table);
        map_put(&isolation->nest->is_local, table, table);
    }
    return map_get(&isolation->tables, variable);
}

static void adopt_reference(Isolation *isolation, Expr *reference)
{
    Variable *variable = reference->variable;
    const bool is_known = variable->initializer && !variable->is_volatile && !isolation->nest->is_for_host;
    if (is_known && is_arithmetic(variable->type) && !variable->is_addressed) {
        const Location location = reference->location;
        *reference = *new_convert(copy_expr(variable->initializer, NULL), variable->type);
        reference->location = location;
    } else if (is_known && variable->type->size <= MAX_TABLE_SIZE) {
        reference->variable = own_table(isolation, variable);
    } else if (variable->storage == STORAGE_EXTERNAL) {
        const char *name = intern(variable->name);
        if (!map_get(&isolation->externals, name))
            map_put(&isolation->externals, name, variable);
        Variable *first = map_get(&isolation->externals, name);
        if (first->type == variable->type) {
            reference->variable = first;
        } else {
            /* 'extern double a[];' here, 'double a[100];' there. */
            Expr *address = new_convert(new_address(new_reference(first)), pointer_type(variable->type));
            *reference = *new_dereference(address);
        }
    }
}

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
    list_append(&isolation->nest->functions, copy);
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

static void adopt_call(Isolation *isolation, Expr *call);

/* The program takes the addresses of many functions that the loop never calls. */
static bool can_be_called(Isolation *isolation, const Expr *call, Function *callee)
{
    Nest *nest = isolation->nest;
    const Nest before = *nest;
    adopt_call(isolation, direct_call(call, callee));
    const bool is_possible = !nest->refusal.reason && nest->missing.count == before.missing.count &&
                             !objection_to_expr(direct_call(call, callee), nest).what;
    nest->refusal = before.refusal;
    nest->missing.count = before.missing.count;
    nest->functions.count = before.functions.count;
    return is_possible;
}

/* Returns whether the call now has a function that can be adopted. */
static bool resolve_pointer(Isolation *isolation, Expr *call)
{
    Function *named = function_named_by(call->operands[0]);
    if (named && direct_call(call, named)) {
        *call = *direct_call(call, named);
        const Objection objection = objection_to_expr(call, isolation->nest);
        if (objection.what)
            explain(isolation, call->location, objection);
        return !objection.what;
    }
    const List candidates = possible_callees(call, isolation->program);
    List callees = {0};
    FOR_EACH (const Variable, candidate, candidates)
        if (can_be_called(isolation, call, candidate->function))
            list_append(&callees, candidate);
    if (candidates.count == 0) {
        explain(isolation, call->location, unknown_callee(call));
        return false;
    }
    /* If none can be called, the error is about what holds them back. */
    call->function = new_dispatcher(call, callees.count > 0 ? &callees : &candidates);
    return true;
}

static void adopt_call(Isolation *isolation, Expr *call)
{
    Nest *nest = isolation->nest;
    if (call->function->kind == FUNCTION_INDIRECT && !resolve_pointer(isolation, call))
        return;
    if (nest->announces && map_get(nest->announces, call->function))
        return;
    const Function *definition = find_definition(call->function, isolation->program);
    if (!definition && !nest->is_for_host)
        definition = find_supplied_function(call->function);
    if (!definition) {
        if (nest->is_for_host || find_library_function(call->function))
            return;
        list_append(&nest->missing, call);
        return;
    }
    const bool can_fix_arguments =
        !nest->is_for_host && !map_get(&isolation->active, activation_key(call, definition));
    if (!arguments_fit(call, definition) || (definition->is_variadic && !can_fix_arguments)) {
        explain(isolation, call->location, mismatched_call(definition));
        return;
    }
    FOR_EACH (const Variable, parameter, definition->parameters)
        call->operands[parameter_index] = new_convert(call->operands[parameter_index], parameter->type);

    const char *key = activation_key(call, definition);
    Function *active = map_get(&isolation->active, key);
    if (active) {
        call->function = active;
        map_put(&nest->is_recursive, active, active);
        return;
    }
    call->function = copy_function(isolation, definition);
    if (definition->is_variadic)
        fix_variable_arguments(call);
    FOR_EACH (const Variable, parameter, call->function->parameters)
        map_put(&nest->is_local, parameter, parameter);
    if (!nest->is_for_host) {
        reveal_indirect_calls(call->function->body);
        pass_on_constants(call);
    }
    map_put(&isolation->active, key, call->function);
    list_append(&isolation->calls, call);
    adopt(isolation, call->function);
    isolation->calls.count--;
    map_put(&isolation->active, key, NULL);
}

static void check_size(Isolation *isolation, long more)
{
    Nest *nest = isolation->nest;
    const int limit = nest->is_for_host ? MAX_HOST_EXPRESSIONS : MAX_EXPRESSIONS;
    isolation->expression_count += more;
    if (isolation->expression_count > limit &&
        refuse(&nest->refusal, "with its calls expanded it has more than %d operations", limit))
        add_note(&nest->refusal, nest->original->location, "split the loop, or mark the loops inside it");
}

static void adopt(Isolation *isolation, Function *function)
{
    Nest *nest = isolation->nest;
    drop_dead_branches(function->body);
    if (!nest->is_for_host) {
        localise_allocations(function->body);
        split_struct_updates(function->body, isolation->program);
        normalize_selections(function->body, nest->root, isolation->program);
        order_evaluation(function);
    }
    const Nodes nodes = nodes_of_stmt(function->body);
    check_size(isolation, nodes.expressions.count);

    FOR_EACH (const Stmt, statement, nodes.statements) {
        if (statement->kind == STMT_DECLARE)
            map_put(&nest->is_local, statement->variable, statement->variable);
        const Objection objection = objection_to_stmt(statement, nest);
        if (objection.what)
            explain(isolation, statement->location, objection);
    }
    FOR_EACH (Expr, expr, nodes.expressions) {
        if (nest->refusal.reason)
            return;
        const Objection objection = objection_to_expr(expr, nest);
        if (objection.what)
            explain(isolation, expr->location, objection);
        else if (expr->kind == EXPR_LITERAL)
            map_put(&nest->is_local, expr->variable, expr->variable);
        else if (expr->kind == EXPR_VARIABLE)
            adopt_reference(isolation, expr);
        else if (expr->kind == EXPR_CALL)
            adopt_call(isolation, expr);
    }
}

void isolate(Nest *nest, const List *program)
{
    Isolation isolation = {.nest = nest, .program = program};
    /* The loop's own view of a global comes first, because its call site supplies the address. */
    const Nodes nodes = nodes_of_stmt(nest->original);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_VARIABLE && expr->variable->storage == STORAGE_EXTERNAL)
            map_put(&isolation.externals, intern(expr->variable->name), expr->variable);

    nest->root = copy_stmt(nest->original, &nest->copies);
    if (!nest->is_for_host) {
        reveal_indirect_calls(nest->root);
        expand_derived_sizes(nest->root, nest->function);
    }
    Function *holder = new_function(nest->function->name, void_type());
    holder->body = new_block();
    append_stmt(holder->body, nest->root);
    adopt(&isolation, holder);
}
