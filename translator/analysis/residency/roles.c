#include "analysis/residency/roles.h"

#include <string.h>

#include "analysis/isolate.h"
#include "analysis/residency/mpi_calls.h"
#include "analysis/trace/trace.h"
#include "ir/build.h"
#include "support/arena.h"

static bool is_between(int offset, int begin, int end)
{
    return begin <= offset && offset < end;
}

/* Whether a jump may skip the declaration, and with it the set-up for the variable's end. */
static bool may_be_skipped(const Stmt *declaration, const Stmt *block, const Nodes *all)
{
    const int begin = declaration->span.end;
    FOR_EACH (const Stmt, child, block->children)
        if (child->kind == STMT_CASE && child->span.begin >= begin)
            return true;
    FOR_EACH (const Stmt, jump, all->statements) {
        if (jump->kind != STMT_GOTO || is_between(jump->span.begin, begin, block->span.end))
            continue;
        FOR_EACH (const Stmt, label, all->statements)
            if (label->kind == STMT_LABEL && strcmp(label->name, jump->name) == 0 &&
                is_between(label->span.begin, begin, block->span.end))
                return true;
    }
    return false;
}

static bool can_announce(const Roles *roles, const Function *function)
{
    /* An inline definition may not name this file's static functions, and another file's may be the one that
     * runs. */
    if (!function->body || function->is_system || (function->is_inline && !function->is_static))
        return false;
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, block, nodes.statements)
        FOR_EACH (const Stmt, child, block->children) {
            const bool needs_guard =
                child->kind == STMT_DECLARE && may_be_on_device(roles->exposure, child->variable);
            if (needs_guard && (block->kind == STMT_FOR || may_be_skipped(child, block, &nodes)))
                return false;
        }
    return true;
}

bool recruit(Roles *roles, const Function *function)
{
    if (map_get(&roles->announces, function) || !can_announce(roles, function))
        return false;
    map_put(&roles->announces, function, function);
    list_append(&roles->members, function);
    return true;
}

bool leaves_host(const Roles *roles, const Nodes *nodes)
{
    FOR_EACH (const Stmt, statement, nodes->statements)
        if (map_get(&roles->is_offloaded, statement))
            return true;
    FOR_EACH (const Expr, expr, nodes->expressions)
        if (expr->kind == EXPR_CALL &&
            (map_get(&roles->announces, expr->function) || map_get(&roles->offloads, expr->function)))
            return true;
    return false;
}

static bool is_in_another_file(const Function *function)
{
    return !function->body && !function->is_system && !function->is_static;
}

static void trust_calls_in(Roles *roles, const Stmt *statement)
{
    const Nodes nodes = nodes_of_stmt(statement);
    FOR_EACH (const Expr, expr, nodes.expressions) {
        if (expr->kind != EXPR_CALL || map_get(&roles->offloads, expr->function))
            continue;
        if (is_in_another_file(expr->function)) {
            map_put(&roles->announces, expr->function, expr);
            map_put(&roles->offloads, expr->function, expr);
        }
    }
}

static void trust_other_files(Roles *roles)
{
    List callers = {0};
    FOR_EACH (const Directive, directive, roles->unit->directives)
        if (directive->kind == DIRECTIVE_RESIDENT)
            list_append(&callers, directive->statement);
    FOR_EACH (const Function, function, roles->unit->functions)
        if (roles->has_companions)
            list_append(&callers, function->body);
    FOR_EACH (const Stmt, caller, callers) {
        trust_calls_in(roles, caller);
        const Nodes nodes = nodes_of_stmt(caller);
        FOR_EACH (const Expr, expr, nodes.expressions)
            if (expr->kind == EXPR_CALL && expr->function->body)
                list_add_unique(&callers, expr->function->body);
    }
}

/* A small function that only reads and returns a value is most likely called from hot loops. */
static bool is_worth_offering(const Function *function)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (is_loop(statement))
            return true;
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_DEREFERENCE && function->result->kind != TYPE_VOID)
            return function->result->kind == TYPE_POINTER;
    return true;
}

Roles find_roles(const Unit *unit, const List *loops, bool has_companions, bool wraps)
{
    Roles roles = {.unit = unit,
                   .exposure = find_exposure(unit, loops),
                   .has_companions = has_companions,
                   .wraps = wraps};
    FOR_EACH (const Stmt, loop, *loops)
        map_put(&roles.is_offloaded, loop, loop);
    const List mpi_functions = known_mpi_functions(unit);
    FOR_EACH (const Function, function, mpi_functions)
        map_put(&roles.announces, function, function);
    trust_other_files(&roles);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Function, function, unit->functions) {
            if (map_get(&roles.offloads, function))
                continue;
            const Nodes nodes = nodes_of_stmt(function->body);
            if (leaves_host(&roles, &nodes)) {
                map_put(&roles.offloads, function, function);
                has_grown = true;
            }
        }
    }
    FOR_EACH (const Function, function, unit->functions) {
        const bool is_offered =
            !function->is_static && (has_companions || loops->count > 0) && is_worth_offering(function);
        if (map_get(&roles.offloads, function) || is_offered)
            (void)recruit(&roles, function);
    }
    return roles;
}

/* How often the statement may leave the host: 0, 1, or 2 for more. */
static int departures(const Roles *roles, const Stmt *statement)
{
    if (!statement)
        return 0;
    if (map_get(&roles->is_offloaded, statement))
        return 1;
    int count = departures(roles, statement->body) + departures(roles, statement->otherwise);
    FOR_EACH (const Stmt, child, statement->children)
        count += departures(roles, child);
    const Expr *const parts[] = {statement->value, statement->condition, statement->step};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        const Nodes nodes = parts[i] ? nodes_of_expr(parts[i]) : (Nodes){0};
        FOR_EACH (const Expr, expr, nodes.expressions)
            count += expr->kind == EXPR_CALL && map_get(&roles->offloads, expr->function);
    }
    const bool is_resident = statement->directive && statement->directive->kind == DIRECTIVE_RESIDENT;
    return count > 1 || (count > 0 && (is_loop(statement) || is_resident)) ? 2 : count;
}

bool opens_scope(const Roles *roles, const Function *function)
{
    const int count = departures(roles, function->body);
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_GOTO && count > 0)
            return true;
    /* Data that a callee leaves behind is best fetched when, and if, it is needed. */
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_CALL && expr->function != function && expr->function->body &&
            map_get(&roles->offloads, expr->function) && departures(roles, expr->function->body) > 1)
            return true;
    return count > 1;
}

Nest *summarise(const Roles *roles, const Function *function, Stmt *statement)
{
    forget_symbols();
    Nest *nest = NEW(Nest);
    *nest = (Nest){.original = statement,
                   .function = (Function *)function,
                   .is_for_host = true,
                   .wraps = roles->wraps,
                   .announces = &roles->announces};
    isolate(nest, &(List){0});
    FOR_EACH (const Function, callee, nest->functions) {
        const Nodes nodes = nodes_of_stmt(callee->body);
        FOR_EACH (const Stmt, inner, nodes.statements)
            if (inner->directive || inner->openmp)
                refuse(&nest->refusal, "it calls '%s', which has loops that run elsewhere", callee->name);
        if (leaves_host(roles, &nodes))
            refuse(&nest->refusal, "it calls '%s', whose effects are not known", callee->name);
    }
    if (!nest->refusal.reason)
        trace(nest);
    return nest;
}
