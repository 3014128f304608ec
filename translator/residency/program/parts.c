#include "residency/program/parts.h"

#include "analysis/marks.h"
#include "analysis/mpi_calls.h"
#include "ir/directive.h"
#include "normalize/function_pointers.h"
#include "residency/callbacks.h"
#include "residency/program/time_loops.h"

Part *part_of(const Program *program, const Function *function)
{
    return map_get(&program->part_of, function->unit);
}

void must_change(Part *part, const char *reason)
{
    if (part->may_change && !part->reason)
        part->reason = reason;
}

/* Whether generated code that includes the function needs an address that only its own file can take. */
static bool names_statics(const Function *function)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_VARIABLE && is_private_static(expr->variable))
            return true;
    return function->is_static && function->is_addressed;
}

/* A kernel tells the targets of a pointer apart by their addresses, in the units that take those. */
static void include_tables(const Program *program, Part *part, const Nodes *code)
{
    FOR_EACH (const Expr, call, code->expressions) {
        if (call->kind != EXPR_CALL || call->function->kind != FUNCTION_INDIRECT)
            continue;
        const List stand_ins = possible_callees(call, &program->graph.units);
        FOR_EACH (const Variable, stand_in, stand_ins)
            if (stand_in->unit != part->unit)
                list_add_unique(&part->linkage.program, stand_in->unit);
    }
}

void include_function(Program *program, Part *part, const Function *function)
{
    const List reached = with_callees(&program->graph, function);
    FOR_EACH (const Function, callee, reached) {
        Part *owner = part_of(program, callee);
        if (owner != part)
            list_add_unique(&part->linkage.program, owner->unit);
        if (!names_statics(callee))
            continue;
        add_facts(&owner->linkage, callee, FACT_ADDRESSED);
        if (owner != part && !owner->offers_addresses)
            must_change(owner, format("other files need the static variables of '%s'", callee->name));
    }
}

static void include_callees_of_loops(Program *program, Part *part)
{
    FOR_EACH (const Directive, directive, part->unit->directives) {
        if (directive->kind != DIRECTIVE_OFFLOAD)
            continue;
        const Nodes nodes = nodes_of_stmt(directive->statement);
        List reached = {0};
        add_reached(&program->graph, &nodes, &reached);
        include_tables(program, part, &nodes);
        FOR_EACH (const Function, function, reached) {
            include_tables(program, part, nodes_in(&program->graph, function));
            if (function->unit != part->unit)
                include_function(program, part, function);
        }
    }
    if (part->has_open_loops || part->linkage.program.count > 0)
        must_change(part, "its marked loops call other files");
}

void hide_unaddressable_functions(Unit *unit)
{
    List alone = {0};
    list_append(&alone, unit);
    const CallGraph graph = build_call_graph(&alone);
    FOR_EACH (Function, function, unit->functions) {
        const List reached = with_callees(&graph, function);
        FOR_EACH (const Function, callee, reached)
            function->is_replaceable |= names_statics(callee);
    }
}

/* One part that changes tells the runtime. Then no scope opens, so no other need change for the sake of one.
 */
static void note_handler(Program *program, const Function *handler)
{
    remark_on_handler(handler);
    Part *teller = NULL;
    FOR_EACH (Part, part, program->parts)
        if (part->may_change && (!teller || teller->is_marked))
            teller = part;
    if (teller)
        must_change(teller, format("the signal handler '%s' may look at arrays", handler->name));
}

void plan_program(Program *program)
{
    List units = {0};
    bool shares_memory = false;
    FOR_EACH (const Part, part, program->parts) {
        take_marks(part->unit);
        list_append(&units, part->unit);
        map_put(&program->part_of, part->unit, part);
        shares_memory |= shares_memory_with_ranks(part->unit);
    }
    program->graph = build_call_graph(&units);
    const Function *handler = find_reading_handler(&units);
    FOR_EACH (Part, part, program->parts)
        part->linkage = (Linkage){.is_linking = true,
                                  .is_marked = part->is_marked,
                                  .sees_all_loops = !program->has_unseen_loops,
                                  .shares_memory = shares_memory,
                                  .has_reading_handler = handler != NULL};
    FOR_EACH (Part, part, program->parts) {
        include_callees_of_loops(program, part);
        if (shares_memory && part->is_marked && part->keeps_data && known_mpi_functions(part->unit).count > 0)
            must_change(part, "another file lets ranks reach into each other's memory");
    }
    if (handler)
        note_handler(program, handler);
    else
        follow_time_loops(program);
}
