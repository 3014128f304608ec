/* Variables that hand addresses to each other form a family. One careless use exposes the whole family. */
#include "analysis/residency/exposure.h"

#include <string.h>

#include "analysis/trace/trace.h"
#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/arena.h"

typedef struct Family {
    struct Family *leader;
    bool is_exposed; /* an address of it goes where we do not follow */
    bool is_foreign; /* it may hold an address that came from there */
    bool has_global;
    bool has_stack;  /* a longjmp may end its life unannounced */
    List frees;      /* of Expr */
    List parameters; /* of Variable: those that it is passed to */
} Family;

struct Exposure {
    const Unit *unit;
    Map families;     /* from Variable */
    Map is_reachable; /* of Variable: its address may come to a marked loop */
    Map is_statement; /* of Expr: its value is not used */
    List variables;   /* of Variable: all that have a family */
};

static Family *family_of(Exposure *exposure, const Variable *variable)
{
    Family *family = map_get(&exposure->families, variable);
    if (!family) {
        family = NEW(Family);
        family->has_global = variable->storage != STORAGE_AUTOMATIC;
        family->has_stack = !family->has_global && variable->type->kind != TYPE_POINTER;
        family->is_exposed = variable->storage == STORAGE_EXTERNAL ||
                             (variable->is_addressed && variable->type->kind == TYPE_POINTER);
        map_put(&exposure->families, variable, family);
        list_append(&exposure->variables, variable);
    }
    while (family->leader)
        family = family->leader;
    return family;
}

static void unite(Family *family, Family *other)
{
    if (family == other)
        return;
    other->leader = family;
    family->is_exposed |= other->is_exposed;
    family->is_foreign |= other->is_foreign;
    family->has_global |= other->has_global;
    family->has_stack |= other->has_stack;
    list_extend(&family->frees, &other->frees);
    list_extend(&family->parameters, &other->parameters);
}

static bool is_allocation(const Expr *expr)
{
    return expr->kind == EXPR_CALL && expr->function->is_system && strstr(expr->function->name, "alloc") &&
           !strstr(expr->function->name, "alloca");
}

/* The variable whose object a pointer points into, if the expression shows that; else NULL. */
static const Variable *source_of(const Expr *pointer)
{
    if (pointer->kind == EXPR_VARIABLE)
        return pointer->variable;
    if (pointer->kind == EXPR_OFFSET || pointer->kind == EXPR_UPDATE || pointer->kind == EXPR_ASSIGN ||
        (pointer->kind == EXPR_CONVERT && pointer->operands[0]->type->kind == TYPE_POINTER))
        return source_of(pointer->operands[0]);
    if (pointer->kind != EXPR_ADDRESS && pointer->kind != EXPR_DECAY)
        return NULL;
    const Expr *place = pointer->operands[0];
    while (place->kind == EXPR_MEMBER || place->kind == EXPR_PART)
        place = place->operands[0];
    return place->kind == EXPR_DEREFERENCE ? source_of(place->operands[0])
           : place->kind == EXPR_VARIABLE  ? place->variable
                                           : NULL;
}

static void let_out(Exposure *exposure, const Expr *value, bool is_exposed)
{
    const Variable *source = value && value->type->kind == TYPE_POINTER ? source_of(value) : NULL;
    if (!source)
        return;
    family_of(exposure, source)->is_exposed |= is_exposed;
    if (source->type->kind != TYPE_POINTER || value->kind != EXPR_VARIABLE)
        map_put(&exposure->is_reachable, source, source);
}

static void read_assignment(Exposure *exposure, const Variable *target, const Expr *value)
{
    if (value->type->kind != TYPE_POINTER)
        return;
    let_out(exposure, value, !target);
    if (target && source_of(value))
        unite(family_of(exposure, target), family_of(exposure, source_of(value)));
    else if (target && !is_allocation(without_conversions(value)) &&
             without_conversions(value)->kind != EXPR_INTEGER)
        family_of(exposure, target)->is_foreign = true;
}

static void read_call(Exposure *exposure, const Expr *call)
{
    const Function *function = call->function;
    const bool keeps_nothing = find_library_function(function) || has_known_effects(function);
    for (int i = 0; i < call->operand_count; i++) {
        const Expr *argument = call->operands[i];
        const Variable *source = argument->type->kind == TYPE_POINTER ? source_of(argument) : NULL;
        if (source && is_heap_function(function))
            list_append(&family_of(exposure, source)->frees, call);
        /* A pointer that a library function returns may be its argument. */
        if (!source || (keeps_nothing && (call->type->kind != TYPE_POINTER || is_heap_function(function) ||
                                          map_get(&exposure->is_statement, call))))
            continue;
        const bool is_followed = function->body && i < function->parameters.count;
        let_out(exposure, argument, !is_followed);
        if (is_followed)
            list_append(&family_of(exposure, source)->parameters, function->parameters.items[i]);
    }
}

static bool only_uses_address(const Expr *expr)
{
    const bool passes_it_on = source_of(expr) && expr->type->kind == TYPE_POINTER;
    return passes_it_on || expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_DIFFERENCE ||
           expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY ||
           (expr->kind == EXPR_CONVERT && (expr->type->kind == TYPE_VOID || expr->type->kind == TYPE_BOOL));
}

static void read_function(Exposure *exposure, const Function *function, bool is_called_back)
{
    FOR_EACH (const Variable, parameter, function->parameters)
        family_of(exposure, parameter)->is_foreign = true;
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, statement, nodes.statements) {
        if (statement->kind == STMT_DECLARE && statement->value)
            read_assignment(exposure, statement->variable, statement->value);
        if (statement->kind == STMT_EXPRESSION)
            map_put(&exposure->is_statement, statement->value, statement);
        if (statement->kind == STMT_RETURN)
            let_out(exposure, statement->value, true);
    }
    FOR_EACH (const Expr, expr, nodes.expressions) {
        if (expr->kind == EXPR_VARIABLE && expr->variable->storage != STORAGE_AUTOMATIC)
            family_of(exposure, expr->variable)->is_exposed |= is_called_back;
        if (expr->kind == EXPR_ASSIGN)
            read_assignment(exposure,
                            expr->operands[0]->kind == EXPR_VARIABLE ? expr->operands[0]->variable : NULL,
                            expr->operands[1]);
        else if (expr->kind == EXPR_CALL)
            read_call(exposure, expr);
        else if (!only_uses_address(expr))
            for (int i = 0; i < expr->operand_count; i++)
                let_out(exposure, expr->operands[i], true);
    }
}

static bool hides_code(const Function *function)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_UNSUPPORTED)
            return true;
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_UNSUPPORTED)
            return true;
    return false;
}

/* What the IR does not show may use any variable in any way. */
static void expose_all_in(Exposure *exposure, const Function *function)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    List variables = list_copy(&function->parameters);
    list_extend(&variables, &exposure->unit->variables);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_DECLARE)
            list_append(&variables, statement->variable);
    FOR_EACH (const Variable, variable, variables) {
        family_of(exposure, variable)->is_exposed = true;
        map_put(&exposure->is_reachable, variable, variable);
    }
}

static List functions_called_back(const Unit *unit)
{
    List reached = {0};
    FOR_EACH (const Function, function, unit->functions)
        if (function->is_addressed || (!function->is_static && strcmp(function->name, "main") != 0))
            list_append(&reached, function);
    FOR_EACH (const Function, function, reached) {
        const Nodes nodes = nodes_of_stmt(function->body);
        FOR_EACH (const Expr, expr, nodes.expressions)
            if (expr->kind == EXPR_CALL && expr->function->body)
                list_add_unique(&reached, expr->function);
    }
    return reached;
}

static void expose_through_parameters(Exposure *exposure)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Variable, variable, exposure->variables) {
            Family *family = family_of(exposure, variable);
            FOR_EACH (const Variable, parameter, family->parameters) {
                const Family *theirs = family_of(exposure, parameter);
                if (!family->is_exposed && theirs != family &&
                    (theirs->is_exposed || theirs->has_global || theirs->frees.count > 0))
                    has_grown = family->is_exposed = true;
            }
        }
    }
}

Exposure *find_exposure(const Unit *unit, const List *loops)
{
    Exposure *exposure = NEW(Exposure);
    exposure->unit = unit;
    const List called_back = functions_called_back(unit);
    FOR_EACH (const Function, function, unit->functions) {
        read_function(exposure, function, list_contains(&called_back, function));
        if (hides_code(function))
            expose_all_in(exposure, function);
    }
    expose_through_parameters(exposure);
    FOR_EACH (const Stmt, loop, *loops) {
        const Nodes nodes = nodes_of_stmt(loop);
        FOR_EACH (const Expr, expr, nodes.expressions)
            if (expr->kind == EXPR_VARIABLE)
                map_put(&exposure->is_reachable, expr->variable, expr);
    }
    return exposure;
}

bool may_be_on_device(const Exposure *exposure, const Variable *variable)
{
    if (is_scalar(variable->type) && !variable->is_addressed && variable->storage != STORAGE_EXTERNAL)
        return false;
    return variable->storage != STORAGE_AUTOMATIC ||
           (map_get(&exposure->is_reachable, variable) && !variable->is_register);
}

static const Family *known_family(const Exposure *exposure, const Variable *variable)
{
    const Family *family = map_get(&exposure->families, variable);
    while (family && family->leader)
        family = family->leader;
    return family;
}

/* A pointer that has been freed may by now point into something else. */
static bool may_dangle(const Family *family, const Function *function, int offset)
{
    FOR_EACH (const Stmt, statement, function->body->children)
        if (statement->span.begin <= offset && offset < statement->span.end)
            offset = statement->span.end;
    FOR_EACH (const Expr, call, family->frees)
        if (call->span.begin < offset || call->span.begin >= function->span.end)
            return true;
    return false;
}

static bool is_spared(const Exposure *exposure, const Family *family, const List *code)
{
    if (!family || family->is_exposed || family->is_foreign)
        return false;
    FOR_EACH (const Expr, expr, *code) {
        if (expr->kind == EXPR_VARIABLE && known_family(exposure, expr->variable) == family)
            return false;
        const char *name = expr->kind == EXPR_CALL ? expr->function->name : "";
        if (strstr(name, "jmp") || strstr(name, "fork") || strstr(name, "context") ||
            strstr(name, "pthread_exit") ||
            (expr->kind == EXPR_CALL && expr->function->body && family->has_global))
            return false;
    }
    return true;
}

static bool is_hidden(const Variable *variable, const Function *function, const Nodes *nodes)
{
    FOR_EACH (const Stmt, statement, nodes->statements)
        if (statement->kind == STMT_GOTO ||
            (statement->kind == STMT_DECLARE && statement->variable != variable &&
             strcmp(statement->variable->name, variable->name) == 0))
            return true;
    FOR_EACH (const Variable, parameter, function->parameters)
        if (strcmp(parameter->name, variable->name) == 0)
            return true;
    return false;
}

List spared_variables(const Exposure *exposure, const Function *function, int offset, const List *code)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    List candidates = {0};
    FOR_EACH (const Stmt, statement, function->body->children)
        if (statement->kind == STMT_DECLARE && statement->value && statement->span.end <= offset &&
            statement->variable->type->kind == TYPE_POINTER)
            list_append(&candidates, statement->variable);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_VARIABLE && expr->variable->storage == STORAGE_INTERNAL &&
            expr->type->kind == TYPE_ARRAY && expr->type->size > 0)
            list_add_unique(&candidates, expr->variable);

    List spared = {0};
    FOR_EACH (const Variable, variable, candidates) {
        const Family *family = known_family(exposure, variable);
        if (is_spared(exposure, family, code) && !may_dangle(family, function, offset) &&
            !is_hidden(variable, function, &nodes) && !family->has_stack)
            list_append(&spared, variable);
    }
    return spared;
}
