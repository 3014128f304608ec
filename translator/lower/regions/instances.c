#include "lower/regions/instances.h"

#include <string.h>

#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/arena.h"

enum {
    MAX_CALL_DEPTH = 4,
    MAX_VALUE_NODES = 64
};

/* Every function here returns false or NULL where it cannot go on. The instances up to there stand. */
typedef struct {
    const Map *offloads;
    Map values;  /* from a Variable that has been set on the way, to an Expr */
    List active; /* of Function */
    Expr *returned;
    int statement, line;
    List instances;
} Follower;

static bool follow(Follower *follower, const Stmt *statement);

static bool is_plain_scalar(const Variable *variable)
{
    const Type *type = variable->type;
    return (is_integer(type) || type->kind == TYPE_REAL || type->kind == TYPE_POINTER) &&
           type->size <= GPCC_REGION_VALUE_BYTES && !variable->is_addressed && !variable->is_volatile &&
           !variable->extent;
}

static bool is_followed(const Variable *variable)
{
    return variable->storage == STORAGE_AUTOMATIC && is_plain_scalar(variable);
}

/* Whether code before the first statement can name it. */
static bool is_in_sight(const Follower *follower, const Variable *variable)
{
    return follower->active.count == 0 ||
           (variable->storage != STORAGE_AUTOMATIC && variable->storage != STORAGE_STATIC_LOCAL);
}

/* A kernel gets the same bits from these as the host. */
static bool is_exact_function(const Function *function)
{
    static const char *const names[] = {"sqrt", "sqrtf", "fabs", "fabsf", "abs", "labs"};
    const LibraryFunction *library = find_library_function(function);
    for (size_t i = 0; library && i < sizeof names / sizeof names[0]; i++)
        if (strcmp(library->name, names[i]) == 0)
            return true;
    return false;
}

/* Whether it reads nothing that a loop could write. Counts its calls of the user's functions. */
static bool is_arithmetic_only(const Follower *follower, const Expr *expr, int *calls)
{
    const int before = *calls;
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return map_get(&follower->values, expr->variable) ||
               (is_plain_scalar(expr->variable) && expr->variable->storage != STORAGE_EXTERNAL &&
                is_in_sight(follower, expr->variable));
    case EXPR_ADDRESS:
    case EXPR_DECAY:
        return expr->operands[0]->kind == EXPR_VARIABLE && is_in_sight(follower, expr->operands[0]->variable);
    case EXPR_CALL:
        *calls += !is_exact_function(expr->function);
        break;
    case EXPR_INTEGER:
    case EXPR_REAL:
    case EXPR_CONVERT:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_OFFSET:
    case EXPR_CONDITIONAL:
        break;
    default:
        return false;
    }
    for (int i = 0; i < expr->operand_count; i++)
        if (!is_arithmetic_only(follower, expr->operands[i], calls))
            return false;
    const bool branches = expr->kind == EXPR_CONDITIONAL || expr->op == OP_AND || expr->op == OP_OR;
    return !branches || *calls == before;
}

static Expr *follow_call(Follower *follower, const Expr *call)
{
    const Function *function = call->function;
    if (!function->body || function->is_variadic || call->operand_count != function->parameters.count ||
        follower->active.count == MAX_CALL_DEPTH || list_contains(&follower->active, function))
        return NULL;
    FOR_EACH (const Variable, parameter, function->parameters) {
        if (!is_followed(parameter) || call->operands[parameter_index]->type != parameter->type)
            return NULL;
        map_put(&follower->values, parameter, call->operands[parameter_index]);
    }
    list_append(&follower->active, function);
    const bool has_ended = follow(follower, function->body);
    follower->active.count--;
    Expr *result = follower->returned;
    follower->returned = NULL;
    return has_ended && call->type == void_type() ? new_convert(new_long(0), void_type()) : result;
}

static Expr *value_of(Follower *follower, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE && map_get(&follower->values, expr->variable))
        return copy_expr(map_get(&follower->values, expr->variable), NULL);
    Expr *value = copy_expr(expr, NULL);
    for (int i = 0; i < expr->operand_count; i++) {
        value->operands[i] = value_of(follower, expr->operands[i]);
        if (!value->operands[i])
            return NULL;
    }
    return value->kind == EXPR_CALL && !is_exact_function(value->function) ? follow_call(follower, value)
                                                                           : value;
}

/* With two calls, their order would be gcc's to choose. */
static Expr *evaluate(Follower *follower, const Expr *expr)
{
    int calls = 0;
    Expr *value = is_arithmetic_only(follower, expr, &calls) && calls <= 1 ? value_of(follower, expr) : NULL;
    return value && nodes_of_expr(value).expressions.count <= MAX_VALUE_NODES ? value : NULL;
}

static bool set_variable(Follower *follower, const Variable *variable, const Expr *expr)
{
    const Expr *value = evaluate(follower, expr);
    if (!value || !variable || !is_followed(variable))
        return false;
    map_put(&follower->values, variable, value);
    return true;
}

static bool follow_expression(Follower *follower, const Expr *expr)
{
    if (expr->kind != EXPR_ASSIGN && expr->kind != EXPR_UPDATE)
        return evaluate(follower, expr) != NULL;
    const Expr *target = expr->operands[0];
    if (has_side_effects(target) || (expr->kind == EXPR_UPDATE && !is_arithmetic(target->type)))
        return false;
    return set_variable(follower, target->kind == EXPR_VARIABLE ? target->variable : NULL,
                        stored_value(expr));
}

/* The lengths of a variable-length type are not known before its declaration. */
static bool leads_to_array(const Type *type)
{
    return type->kind == TYPE_ARRAY || (type->kind == TYPE_POINTER && leads_to_array(type->element));
}

static bool follow_declaration(Follower *follower, const Stmt *declaration)
{
    const Variable *variable = declaration->variable;
    if (!is_followed(variable) || leads_to_array(variable->type))
        return false;
    Expr *zero = new_convert(new_long(0), variable->type);
    map_put(&follower->values, variable, zero);
    return set_variable(follower, variable, declaration->value ? declaration->value : zero);
}

static bool is_live_in(const Offload *offload, const Variable *variable)
{
    FOR_EACH (const Group, group, offload->plan->groups)
        if (group->object->variable == variable)
            return group->is_live;
    return true;
}

static bool find_owns(Follower *follower, Instance *instance, const Nodes *nodes, Map *renamed)
{
    FOR_EACH (const Expr, expr, nodes->expressions) {
        Variable *variable =
            expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE ? variable_of(expr->operands[0]) : NULL;
        if (!variable || map_get(renamed, variable))
            continue;
        Expr *initial = is_followed(variable) ? evaluate(follower, new_reference(variable)) : NULL;
        if (!initial || instance->outputs.count == GPCC_REGION_VALUES)
            return false;
        const Output output = {variable, new_variable(variable->name, variable->type), initial,
                               is_live_in(instance->offload, variable)};
        list_append(&instance->outputs, arena_copy(&output, sizeof output));
        map_put(renamed, variable, output.stand_in);
    }
    return true;
}

static bool is_product(const Expr *expr)
{
    while (expr->kind == EXPR_UNARY)
        expr = expr->operands[0];
    return expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY;
}

/* gcc and the kernel's compiler may fuse different ones, and the variable would then have two values. */
static bool has_multiply_add(const Expr *value)
{
    const Nodes nodes = nodes_of_expr(value);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_BINARY && expr->type->kind == TYPE_REAL &&
            (expr->op == OP_ADD || expr->op == OP_SUBTRACT) &&
            (is_product(expr->operands[0]) || is_product(expr->operands[1])))
            return true;
    return false;
}

static bool restate(Follower *follower, Instance *instance)
{
    Map renamed = {0};
    const Nodes nodes = nodes_of_stmt(instance->original);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_DECLARE)
            map_put(&renamed, statement->variable, statement->variable);
    if (!find_owns(follower, instance, &nodes, &renamed))
        return false;
    instance->loop = copy_stmt(instance->original, &renamed);
    instance->loop->directive = NULL;
    FOR_EACH (const Expr, expr, nodes.expressions) {
        if (expr->kind != EXPR_VARIABLE || map_get(&renamed, expr->variable))
            continue;
        const Expr *value = map_get(&follower->values, expr->variable);
        if (value && has_multiply_add(value))
            return false;
        if (value)
            *(Expr *)map_get(&renamed, expr) = *copy_expr(value, NULL);
        else if (!is_in_sight(follower, expr->variable))
            return false;
    }
    return true;
}

static bool follow_loop(Follower *follower, const Stmt *loop)
{
    Instance instance = {
        .original = loop, .offload = map_get(follower->offloads, loop), .statement = follower->statement};
    instance.called_from = follower->active.count > 0 ? follower->line : 0;
    if (!instance.offload || follower->instances.count == GPCC_REGION_LOOPS || !restate(follower, &instance))
        return false;
    list_append(&follower->instances, arena_copy(&instance, sizeof instance));
    FOR_EACH (const Output, output, instance.outputs)
        map_put(&follower->values, output->original, new_reference(output->stand_in));
    return true;
}

static bool follow(Follower *follower, const Stmt *statement)
{
    if (statement->openmp)
        return false;
    switch (statement->kind) {
    case STMT_BLOCK:
        FOR_EACH (const Stmt, child, statement->children)
            if (!follow(follower, child))
                return false;
        return true;
    case STMT_DECLARE:
        return follow_declaration(follower, statement);
    case STMT_EXPRESSION:
        return follow_expression(follower, statement->value);
    case STMT_FOR:
        return follow_loop(follower, statement);
    case STMT_RETURN:
        follower->returned = statement->value ? evaluate(follower, statement->value) : NULL;
        return false;
    default:
        return false;
    }
}

List follow_instances(const Stmt *block, int first, const Map *offloads)
{
    Follower follower = {.offloads = offloads};
    const Stmt *head = block->children.items[first];
    for (int i = first; i < block->children.count; i++) {
        const Stmt *child = block->children.items[i];
        const bool is_past_head = child->span.begin != head->span.begin;
        follower.statement = i;
        follower.line = child->location.line;
        if ((is_past_head && follower.instances.count == 0) || !follow(&follower, child))
            break;
    }
    return follower.instances;
}
