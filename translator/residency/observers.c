/* Library calls during which other code may look at the program's memory: exit handlers, signal handlers,
   and threads that a stream wakes.

   A summary takes these calls to touch only their arguments. So a check for errors costs nothing until it
   fails, and a log file costs a test. */
#include "ir/effects.h"
#include "ir/library.h"
#include "residency/planner.h"

const Expr *own_stream(const Expr *call)
{
    const Expr *stream = stream_argument(call);
    return stream && !stream_number(stream) ? stream : NULL;
}

bool may_be_observed(const Expr *call)
{
    return own_stream(call) || (effects_of(call->function) & (EFFECT_CHANGES_FILES | EFFECT_SLEEPS));
}

static void escape_at(HostPlanner *planner, ActionKind kind, const Expr *call)
{
    const Nodes own = nodes_of_expr(call);
    const List spared =
        spared_variables(planner->roles->exposure, planner->function, call->span.begin, &own.expressions);
    const Escape escape = {format("it calls '%s'", call->function->name), call->location, spared, false};
    add_action(planner, (Action){.kind = kind, .call = call, .escape = escape});
}

/* An escape comes before the whole construct, and 'default(none)' would reject our variables inside it. */
static Map expressions_under_openmp(const Nodes *nodes)
{
    Map is_inside = {0};
    FOR_EACH (const Stmt, statement, nodes->statements) {
        const Nodes inner =
            statement->openmp && !statement->openmp->has_one_thread ? nodes_of_stmt(statement) : (Nodes){0};
        FOR_EACH (const Expr, expr, inner.expressions)
            map_put(&is_inside, expr, expr);
    }
    return is_inside;
}

void plan_observations(HostPlanner *planner)
{
    List functions = list_copy(&planner->roles->members);
    FOR_EACH (const Function, function, planner->roles->unit->functions)
        if (facts_of(planner->roles->linkage, function) & FACT_SUMMARISED)
            list_add_unique(&functions, function);
    FOR_EACH (const Function, function, functions) {
        planner->function = function;
        const Nodes nodes = nodes_of_stmt(function->body);
        const Map is_under_openmp = expressions_under_openmp(&nodes);
        /* Inner calls first, since their text must close first. */
        for (int i = nodes.expressions.count - 1; i >= 0; i--) {
            const Expr *call = nodes.expressions.items[i];
            if (call->kind != EXPR_CALL || call->span.end == 0 || map_get(&is_under_openmp, call))
                continue;
            if (call->function->body && !list_contains(&planner->roles->allocators, call->function))
                list_add_unique(&functions, call->function);
            const LibraryFunction *library = find_library_function(call->function);
            if (library && library->kind == LIBRARY_STOP)
                escape_at(planner, ACTION_STOP, call);
            else if (may_be_observed(call))
                escape_at(planner, ACTION_OBSERVATION, call);
        }
    }
}
