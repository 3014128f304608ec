#include "residency/program/call_graph.h"

#include "normalize/function_pointers.h"
#include "normalize/isolate.h"
#include "support/arena.h"

static List *find_targets(const Expr *call, const List *units)
{
    List named = {0};
    if (call->function->kind == FUNCTION_INDIRECT) {
        const List stand_ins = possible_callees(call, units);
        FOR_EACH (const Variable, stand_in, stand_ins)
            list_append(&named, stand_in->function);
    } else {
        list_append(&named, call->function);
    }
    List *targets = NEW(List);
    FOR_EACH (const Function, function, named) {
        const Function *definition = find_definition(function, units);
        if (definition)
            list_add_unique(targets, definition);
    }
    return targets;
}

CallGraph build_call_graph(const List *units)
{
    CallGraph graph = {.units = *units};
    FOR_EACH (const Unit, unit, *units)
        list_extend(&graph.functions, &unit->functions);
    FOR_EACH (const Function, function, graph.functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        map_put(&graph.nodes, function, arena_copy(&nodes, sizeof nodes));
        FOR_EACH (const Expr, call, nodes.expressions)
            if (call->kind == EXPR_CALL && !map_get(&graph.targets, call->function))
                map_put(&graph.targets, call->function, find_targets(call, units));
    }
    return graph;
}

const Nodes *nodes_in(const CallGraph *graph, const Function *definition)
{
    return map_get(&graph->nodes, definition);
}

const List *targets_of(const CallGraph *graph, const Function *callee)
{
    const List *targets = map_get(&graph->targets, callee);
    return targets ? targets : NEW(List);
}

void add_reached(const CallGraph *graph, const Nodes *code, List *reached)
{
    FOR_EACH (const Expr, call, code->expressions) {
        if (call->kind != EXPR_CALL)
            continue;
        FOR_EACH (const Function, target, *targets_of(graph, call->function))
            if (list_add_unique(reached, target))
                add_reached(graph, nodes_in(graph, target), reached);
    }
}

List with_callees(const CallGraph *graph, const Function *definition)
{
    List reached = {0};
    list_append(&reached, definition);
    add_reached(graph, nodes_in(graph, definition), &reached);
    return reached;
}
