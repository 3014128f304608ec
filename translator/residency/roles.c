/* Chooses the functions to instrument, and summarises host code.

   The functions that may run a marked loop are found as a fixed point over the calls. These are
   instrumented where that is possible, and so are those that other files may call while data is on the
   device. Any other callee is summarised at its call, by tracing it as if it were inlined. */
#include "residency/roles.h"

#include <string.h>

#include "analysis/mpi_calls.h"
#include "analysis/trace/trace.h"
#include "ir/build.h"
#include "ir/effects.h"
#include "ir/library.h"
#include "normalize/isolate.h"
#include "residency/callbacks.h"
#include "residency/lifetimes.h"
#include "residency/long_doubles.h"
#include "residency/special_calls.h"
#include "support/arena.h"

/* Another file's definition may run in place of an inline one, unless gcc is made to inline every call. */
static bool can_be_inlined(const Function *function)
{
    List reached = {0};
    list_append(&reached, function);
    FOR_EACH (const Function, caller, reached) {
        const Nodes nodes = nodes_of_stmt(caller->body);
        FOR_EACH (const Stmt, statement, nodes.statements)
            if (statement->kind == STMT_UNSUPPORTED)
                return false;
        FOR_EACH (const Expr, call, nodes.expressions) {
            if (call->kind == EXPR_CALL &&
                (call->function == function || strstr(call->function->name, "jmp")))
                return false;
            if (call->kind == EXPR_CALL && call->function->body)
                list_add_unique(&reached, call->function);
        }
    }
    return !function->is_variadic && !function->is_addressed;
}

static bool can_instrument(const Roles *roles, const Function *function)
{
    if (!function->body || function->is_system || function->is_replaceable ||
        function->is_for_foreign_device ||
        (function->is_inline && !function->is_static && !can_be_inlined(function)))
        return false;
    return !list_contains(&roles->allocators, function) && !find_unguarded(roles->exposure, function).what;
}

bool is_opaque_call(const Roles *roles, const Expr *expr)
{
    return expr->kind == EXPR_CALL && !expr->function->body && !find_library_function(expr->function) &&
           !has_known_effects(expr->function) && !map_get(&roles->is_instrumented, expr->function);
}

bool recruit(Roles *roles, const Function *function)
{
    if (map_get(&roles->is_instrumented, function) || !can_instrument(roles, function))
        return false;
    if (!map_get(&roles->offloads, function) && may_handle_signals(function))
        return false;
    map_put(&roles->is_instrumented, function, function);
    list_add_unique(&roles->members, function);
    return true;
}

static bool is_offloading_call(const Roles *roles, const Expr *expr)
{
    if (expr->kind != EXPR_CALL)
        return false;
    const List callees = targets_of_call(expr);
    FOR_EACH (const Function, callee, callees)
        if (map_get(&roles->offloads, callee))
            return true;
    return map_get(&roles->offloads, expr->function) != NULL;
}

bool may_offload(const Roles *roles, const Nodes *nodes)
{
    FOR_EACH (const Stmt, statement, nodes->statements)
        if (map_get(&roles->is_offloaded, statement))
            return true;
    FOR_EACH (const Expr, expr, nodes->expressions)
        if (is_offloading_call(roles, expr))
            return true;
    return false;
}

bool leaves_host(const Roles *roles, const Nodes *nodes)
{
    FOR_EACH (const Expr, expr, nodes->expressions)
        if (expr->kind == EXPR_CALL && map_get(&roles->is_instrumented, expr->function))
            return true;
    return may_offload(roles, nodes);
}

/* 'resident' says that the calls below it run marked loops, wherever they lead. */
static void trust_resident_calls(Roles *roles)
{
    List callers = {0};
    FOR_EACH (const Directive, directive, roles->unit->directives)
        if (directive->kind == DIRECTIVE_RESIDENT)
            list_append(&callers, directive->statement);
    FOR_EACH (const Stmt, caller, callers) {
        const Nodes nodes = nodes_of_stmt(caller);
        FOR_EACH (const Expr, expr, nodes.expressions) {
            if (expr->kind == EXPR_CALL && expr->function->body)
                list_add_unique(&callers, expr->function->body);
            else if (expr->kind == EXPR_CALL && is_tested_callee(expr->function))
                map_put(&roles->offloads, expr->function, expr);
        }
    }
}

static void note_other_files(Roles *roles)
{
    const List functions = functions_named_in(roles->unit);
    FOR_EACH (const Function, function, functions) {
        const unsigned facts = facts_of(roles->linkage, function);
        if (facts & FACT_IN_TIME_LOOP)
            map_put(&roles->is_in_time_loop, function, function);
        if (!is_tested_callee(function) || (facts & FACT_SUMMARISED))
            continue;
        map_put(&roles->is_instrumented, function, function);
        if (facts & FACT_OFFLOADS)
            map_put(&roles->offloads, function, function);
        if (facts & FACT_REPEATS)
            map_put(&roles->repeats, function, function);
    }
}

/* MPI's functions count too, since their wrappers need a scope as much as a marked loop does. */
static void find_offloading_functions(Roles *roles, const List *mpi_functions)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Function, function, roles->unit->functions) {
            if (map_get(&roles->offloads, function))
                continue;
            const Nodes nodes = nodes_of_stmt(function->body);
            bool offloads = may_offload(roles, &nodes);
            FOR_EACH (const Expr, expr, nodes.expressions)
                offloads |= expr->kind == EXPR_CALL && list_contains(mpi_functions, expr->function);
            if (offloads)
                map_put(&roles->offloads, function, function);
            has_grown |= offloads;
        }
    }
    FOR_EACH (const Function, function, roles->unit->functions)
        if (offloads_repeatedly(roles, function))
            map_put(&roles->repeats, function, function);
}

static void note_callees(Map *callees, const Nodes *nodes)
{
    FOR_EACH (const Expr, expr, nodes->expressions) {
        if (expr->kind != EXPR_CALL || !expr->function->body || map_get(callees, expr->function))
            continue;
        map_put(callees, expr->function, expr);
        const Nodes inner = nodes_of_stmt(expr->function->body);
        note_callees(callees, &inner);
    }
}

/* Finds the functions that are called, directly or not, from loops that do and that do not offload. */
static void note_callees_of_loops(Roles *roles)
{
    FOR_EACH (const Function, function, roles->unit->functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        FOR_EACH (const Stmt, loop, nodes.statements) {
            if (!is_loop(loop))
                continue;
            const Nodes body = nodes_of_stmt(loop->body);
            note_callees(may_offload(roles, &body) ? &roles->is_in_time_loop : &roles->is_hot, &body);
        }
    }
}

/* A host access in a small function would slow the hot loops into which gcc inlines it. */
static bool is_worth_offering(const Function *function, bool is_hot)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (is_loop(statement))
            return true;
    FOR_EACH (const Expr, expr, nodes.expressions) {
        const bool is_global = expr->kind == EXPR_VARIABLE && expr->variable->storage == STORAGE_EXTERNAL;
        if (is_hot && (expr->kind == EXPR_DEREFERENCE || is_global))
            return false;
    }
    return true;
}

static bool copies_in_bulk(const Roles *roles, const Function *function)
{
    FOR_EACH (const Stmt, statement, function->body->children)
        if (statement->kind == STMT_EXPRESSION &&
            is_bulk_call(roles->exposure, without_conversions(statement->value)))
            return true;
    return false;
}

/* For callers that are linked where this file's source is absent, and to spare the link from compiling it. */
static bool is_offered(const Roles *roles, const Function *function)
{
    return roles->linkage->is_marked && !function->is_static && !function->is_inline &&
           !(facts_of(roles->linkage, function) & FACT_SUMMARISED) &&
           is_worth_offering(function, map_get(&roles->is_hot, function));
}

static void choose_members(Roles *roles)
{
    FOR_EACH (const Function, function, roles->unit->functions) {
        const bool is_entry = (facts_of(roles->linkage, function) & FACT_ENTRY) != 0;
        const bool is_shared = is_entry || (roles->linkage->is_marked && !function->is_static);
        if (map_get(&roles->offloads, function)) {
            const Unguarded unguarded = find_unguarded(roles->exposure, function);
            if (!recruit(roles, function) && unguarded.what)
                remark(
                    unguarded.location,
                    "no data stays on the device between the loops of '%s', since gpcc cannot tell when %s "
                    "dies: %s",
                    function->name, unguarded.what, unguarded.cure);
        } else if ((is_shared || map_get(&roles->is_in_time_loop, function)) &&
                   !map_get(&roles->is_hot, function) && copies_in_bulk(roles, function)) {
            recruit(roles, function);
        }
        if (map_get(&roles->is_instrumented, function)) {
            map_put(&roles->may_leave_data, function, function);
        } else if ((is_entry || (is_offered(roles, function) && !may_handle_signals(function))) &&
                   can_instrument(roles, function)) {
            list_append(&roles->members, function);
        }
    }
}

Roles find_roles(const Unit *unit, const List *loops, const Linkage *linkage, bool wraps)
{
    Roles roles = {.unit = unit,
                   .exposure = find_exposure(unit, loops),
                   .linkage = linkage,
                   .allocators = allocator_functions(unit),
                   .wraps = wraps};
    FOR_EACH (const Stmt, loop, *loops)
        map_put(&roles.is_offloaded, loop, loop);
    const List mpi_functions = linkage->shares_memory ? (List){0} : known_mpi_functions(unit);
    FOR_EACH (const Function, function, mpi_functions)
        map_put(&roles.is_instrumented, function, function);
    note_other_files(&roles);
    trust_resident_calls(&roles);
    find_offloading_functions(&roles, &mpi_functions);
    note_callees_of_loops(&roles);
    choose_members(&roles);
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
            count += is_offloading_call(roles, expr);
    }
    const bool is_resident = statement->directive && statement->directive->kind == DIRECTIVE_RESIDENT;
    return count > 1 || (count > 0 && (is_loop(statement) || is_resident)) ? 2 : count;
}

bool offloads_repeatedly(const Roles *roles, const Function *function)
{
    return departures(roles, function->body) > 1;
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
        if (expr->kind == EXPR_CALL && expr->function != function && map_get(&roles->repeats, expr->function))
            return true;
    return count > 1;
}

List expressions_in(const Nest *nest)
{
    List expressions = nodes_of_stmt(nest->code.root).expressions;
    FOR_EACH (const Function, function, nest->code.functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        list_extend(&expressions, &nodes.expressions);
    }
    return expressions;
}

/* The strings in a 'va_list' were fetched when it was made, and a loop may have changed them since. */
static void refuse_argument_lists(const Roles *roles, Nest *nest, const Stmt *statement)
{
    const Nodes nodes = nodes_of_stmt(statement);
    FOR_EACH (const Expr, expr, nodes.expressions) {
        const Type *type = expr->type->element ? expr->type->element : expr->type;
        if (expr->kind != EXPR_VARIABLE || !type->name || !strstr(type->name, "va_list"))
            continue;
        const Nodes body = nodes_of_stmt(nest->code.function->body);
        if (roles->linkage->sees_all_loops ? may_offload(roles, &body) : leaves_host(roles, &body))
            refuse(&nest->refusal, "it uses the argument list '%s'", expr->variable->name);
    }
}

bool is_local_arithmetic(const Nodes *nodes)
{
    FOR_EACH (const Expr, expr, nodes->expressions) {
        const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
        if (expr->is_volatile || !(is_arithmetic(expr->type) || is_long_double(expr->type)) ||
            expr->kind == EXPR_CALL || expr->kind == EXPR_BLOCK)
            return false;
        if (variable && (variable->storage != STORAGE_AUTOMATIC || variable->is_addressed))
            return false;
        if (expr->kind == EXPR_UNSUPPORTED && !is_long_double_operation(expr))
            return false;
    }
    return true;
}

/* The trace takes lgamma to be pure, so it would take 'signgam' to keep the value that it had before. */
static void refuse_signs_of_gamma(Nest *nest)
{
    const List expressions = expressions_in(nest);
    bool sets = false, reads = false;
    FOR_EACH (const Expr, expr, expressions) {
        sets |= expr->kind == EXPR_CALL && is_one_of(expr->function, "lgamma lgammaf ");
        reads |= expr->kind == EXPR_VARIABLE && strcmp(expr->variable->name, "signgam") == 0;
    }
    if (sets && reads)
        refuse(&nest->refusal, "it both calls 'lgamma' and reads 'signgam'");
}

/* By name, since a nest has copies of its callees. */
static bool is_allocator(const Roles *roles, const Function *callee)
{
    FOR_EACH (const Function, allocator, roles->allocators)
        if (!allocator->is_static && strcmp(allocator->name, callee->name) == 0)
            return true;
    return false;
}

Nest *summarise(const Roles *roles, const Function *function, Stmt *statement)
{
    Nest *nest = NEW(Nest);
    *nest = (Nest){.code.original = without_long_doubles(statement),
                   .code.function = (Function *)function,
                   .code.is_for_host = true,
                   .rules.wraps = roles->wraps,
                   .code.is_instrumented = &roles->is_instrumented};
    isolate(&nest->code, &nest->refusal, &roles->linkage->program);
    refuse_argument_lists(roles, nest, statement);
    FOR_EACH (const Function, callee, nest->code.functions) {
        const Nodes nodes = nodes_of_stmt(callee->body);
        FOR_EACH (const Stmt, inner, nodes.statements)
            if (inner->directive || inner->openmp)
                refuse(&nest->refusal, "it calls '%s', which has loops that run elsewhere", callee->name);
        if (leaves_host(roles, &nodes) || is_allocator(roles, callee))
            refuse(&nest->refusal, "it calls '%s', whose effects are not known", callee->name);
    }
    refuse_signs_of_gamma(nest);
    if (!nest->refusal.reason)
        trace(nest);
    return nest;
}
