#include "residency/program/excerpt.h"

#include <string.h>

#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/directive.h"
#include "normalize/derived_sizes.h"
#include "residency/program/call_graph.h"
#include "support/arena.h"

static void add_variables(const Stmt *code, List *variables)
{
    const Nodes nodes = nodes_of_stmt(code);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_VARIABLE)
            list_add_unique(variables, expr->variable);
}

/* Adds the functions that the code may call, or hand to others to call. */
static void keep_callees(const CallGraph *graph, const Stmt *code, List *kept)
{
    const Nodes nodes = nodes_of_stmt(code);
    FOR_EACH (const Expr, expr, nodes.expressions) {
        List functions = expr->kind == EXPR_CALL ? list_copy(targets_of(graph, expr->function)) : (List){0};
        if (expr->kind == EXPR_VARIABLE && expr->variable->function)
            list_append(&functions, expr->variable->function);
        FOR_EACH (const Function, function, functions)
            if (function->body && list_add_unique(kept, function))
                keep_callees(graph, function->body, kept);
    }
}

/* It tells the analysis what that asks of the code around a loop: which sizes are products of others, and
   which values are used afterwards. */
static Function *skeleton_around(Stmt *loop, const Function *original)
{
    Function *skeleton = new_function(original->name, void_type());
    skeleton->unit = original->unit;
    skeleton->location = original->location;
    skeleton->is_static = true;
    skeleton->body = new_block();
    skeleton->body->children = derived_sizes(loop, original);
    append_stmt(skeleton->body, loop);
    List variables = {0};
    add_variables(loop, &variables);
    const Nodes nodes = nodes_of_stmt(loop);
    Map is_own = {0};
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_DECLARE)
            map_put(&is_own, statement->variable, statement);
    FOR_EACH (Variable, variable, variables)
        if (variable->storage == STORAGE_AUTOMATIC && !map_get(&is_own, variable) &&
            is_live_after(variable, loop, original))
            append_stmt(skeleton->body, new_evaluate(new_reference(variable)));
    return skeleton;
}

/* The analysis must not take a static for unused because the functions that use it are absent. */
static void note_absent_uses(const Unit *unit, const List *kept)
{
    List variables = {0};
    FOR_EACH (const Function, function, unit->functions)
        if (!list_contains(kept, function))
            add_variables(function->body, &variables);
    FOR_EACH (Variable, variable, variables)
        variable->is_named_unseen |= is_private_static(variable);
}

Unit *take_excerpt(Unit *unit, const List *open_loops)
{
    List alone = {0};
    list_append(&alone, unit);
    const CallGraph graph = build_call_graph(&alone);
    List kept = {0};
    FOR_EACH (const Function, function, unit->functions)
        if (function->is_routine && list_add_unique(&kept, function))
            keep_callees(&graph, function->body, &kept);
    FOR_EACH (const Directive, directive, *open_loops)
        keep_callees(&graph, directive->statement, &kept);
    FOR_EACH (const Directive, directive, *open_loops)
        if (!list_contains(&kept, directive->function))
            list_append(&kept, skeleton_around(directive->statement, directive->function));
    note_absent_uses(unit, &kept);

    List named = {0};
    FOR_EACH (const Function, function, kept)
        add_variables(function->body, &named);
    Unit *excerpt = arena_copy(unit, sizeof *unit);
    excerpt->functions = kept;
    excerpt->variables = (List){0};
    FOR_EACH (const Variable, variable, unit->variables)
        if (list_contains(&named, variable) ||
            (variable->function && list_contains(&kept, variable->function)) ||
            strcmp(variable->name, "signgam") == 0)
            list_append(&excerpt->variables, variable);
    return excerpt;
}
