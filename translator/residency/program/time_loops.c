/* First "may run a marked loop" spreads from callees to callers, which shows the functions that open scopes.
   Then a state spreads from those to their callees. So the set-up before a program's first marked loop is
   left as gcc compiled it. */
#include "residency/program/time_loops.h"

#include <string.h>

#include "ir/build.h"
#include "residency/callbacks.h"
#include "residency/program/summaries.h"
#include "residency/roles.h"
#include "residency/special_calls.h"
#include "support/arena.h"

/* What may hold when code in a scope runs. */
enum {
    HAS_DATA = 1, /* on the device */
    IN_TIME_LOOP = 2,
    IS_HOT = 4 /* in a host loop that does not offload */
};

typedef struct {
    Program *program;
    Roles roles;       /* only 'is_offloaded', 'offloads' and 'repeats', for all units at once */
    List allocators;   /* of Function: the runtime may call them */
    Map states;        /* from Function to an unsigned */
    List calls;        /* of Call: those that go through a pointer or to another file, in a scope */
    Map call_at;       /* from Expr to Call */
    bool has_handlers; /* without any, a 'void (int)' in a table is just a method */
} Search;

typedef struct {
    const Function *caller;
    const Expr *expr;
    unsigned state;
    bool gives_address; /* its result says where the caller reads or writes */
} Call;

/* A marked loop around other marked loops is most likely a time loop, which will run on the host. */
static List innermost_marked_loops(const Unit *unit)
{
    List loops = {0};
    FOR_EACH (const Directive, directive, unit->directives) {
        if (directive->kind != DIRECTIVE_OFFLOAD)
            continue;
        const Stmt *last = list_last(&loops);
        if (last && directive->statement->span.begin < last->span.end)
            loops.count--;
        list_append(&loops, directive->statement);
    }
    return loops;
}

static bool enter(Map *set, const Function *function, bool belongs)
{
    if (!belongs || map_get(set, function))
        return false;
    map_put(set, function, function);
    return true;
}

static void find_offloading_functions(Search *search)
{
    const CallGraph *graph = &search->program->graph;
    Roles *roles = &search->roles;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Function, function, graph->functions) {
            const Nodes *nodes = nodes_in(graph, function);
            FOR_EACH (const Expr, call, nodes->expressions) {
                if (call->kind != EXPR_CALL)
                    continue;
                FOR_EACH (const Function, target, *targets_of(graph, call->function)) {
                    has_grown |= enter(&roles->offloads, call->function, map_get(&roles->offloads, target));
                    has_grown |= enter(&roles->repeats, call->function, map_get(&roles->repeats, target));
                }
            }
            if (!may_offload(roles, nodes))
                continue;
            has_grown |= enter(&roles->offloads, function, true);
            has_grown |= enter(&roles->repeats, function, offloads_repeatedly(roles, function));
        }
    }
}

static void visit_function(Search *search, const Function *function, unsigned state);

static void note_call(Search *search, const Function *caller, const Expr *expr, unsigned state,
                      bool is_address)
{
    Call *call = map_get(&search->call_at, expr);
    if (!call) {
        call = arena_copy(&(Call){caller, expr, 0, is_address}, sizeof *call);
        map_put(&search->call_at, expr, call);
        list_append(&search->calls, call);
    }
    call->state |= state;
}

/* Nothing is on the device while such a parallel region runs. */
static bool is_host_team(const Search *search, const Stmt *statement)
{
    if (!statement->openmp || !strstr(statement->openmp->name, "parallel"))
        return false;
    const Nodes nodes = nodes_of_stmt(statement);
    return !may_offload(&search->roles, &nodes);
}

/* These return the state after the code. */

static unsigned visit_stmt(Search *search, const Function *function, const Stmt *statement, unsigned state);

static unsigned visit_expr(Search *search, const Function *function, const Expr *expr, unsigned state,
                           bool is_address)
{
    if (!expr)
        return state;
    if (expr->kind == EXPR_BLOCK)
        state = visit_stmt(search, function, expr->statements, state);
    for (int i = 0; i < expr->operand_count; i++)
        state = visit_expr(search, function, expr->operands[i], state,
                           is_address || expr->kind == EXPR_DEREFERENCE);
    const bool offloads = expr->kind == EXPR_CALL && map_get(&search->roles.offloads, expr->function);
    if (expr->kind != EXPR_CALL || !(offloads || (state & HAS_DATA)))
        return state;
    if (is_tested_callee(expr->function))
        note_call(search, function, expr, state, is_address);
    FOR_EACH (const Function, target, *targets_of(&search->program->graph, expr->function))
        visit_function(search, target, state);
    return offloads ? state | HAS_DATA : state;
}

static unsigned visit_stmt(Search *search, const Function *function, const Stmt *statement, unsigned state)
{
    if (!statement)
        return state;
    if (map_get(&search->roles.is_offloaded, statement))
        return state | HAS_DATA;
    if (is_host_team(search, statement))
        return state;
    unsigned inner = state;
    FOR_EACH (const Stmt, child, statement->children)
        inner = visit_stmt(search, function, child, inner);
    if (is_loop(statement)) {
        const Nodes nodes = nodes_of_stmt(statement);
        inner |= may_offload(&search->roles, &nodes) ? HAS_DATA | IN_TIME_LOOP : IS_HOT;
    }
    const Expr *const parts[] = {statement->length, statement->value, statement->condition, statement->step};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++)
        inner = visit_expr(search, function, parts[i], inner, false);
    inner = visit_stmt(search, function, statement->body, inner);
    return state | (visit_stmt(search, function, statement->otherwise, inner) & HAS_DATA);
}

static void visit_function(Search *search, const Function *function, unsigned state)
{
    const unsigned *known = map_get(&search->states, function);
    if ((known && !(state & ~*known)) || !part_of(search->program, function)->keeps_data ||
        list_contains(&search->allocators, function))
        return;
    state |= known ? *known : 0;
    map_put(&search->states, function, arena_copy(&state, sizeof state));
    FOR_EACH (const Stmt, statement, nodes_in(&search->program->graph, function)->statements)
        if (statement->kind == STMT_GOTO && map_get(&search->roles.offloads, function))
            state |= HAS_DATA;
    (void)visit_stmt(search, function, function->body, state);
}

/* One host access for a whole host loop, or for the one element that an index function picks, takes the
   callee's code at the call. Any other callee reports for itself. */
static bool wants_summary(const Call *call)
{
    return (call->state & IN_TIME_LOOP) && ((call->state & IS_HOT) || call->gives_address);
}

/* Whether the object that was compiled alone has it instrumented. */
static bool is_instrumented_already(const Part *part, const Function *function, Map *members)
{
    if (!part->is_marked)
        return false;
    if (!map_get(members, part)) {
        const List loops = innermost_marked_loops(part->unit);
        const bool was_muted = mute_advice(true);
        const Roles alone = find_roles(part->unit, &loops, &(Linkage){.is_marked = true}, false);
        mute_advice(was_muted);
        map_put(members, part, arena_copy(&alone.members, sizeof alone.members));
    }
    return list_contains(map_get(members, part), function);
}

static void make_entries(Search *search, const Call *call, Map *members)
{
    Program *program = search->program;
    FOR_EACH (const Function, target, *targets_of(&program->graph, call->expr->function)) {
        Part *owner = part_of(program, target);
        const bool is_handler = search->has_handlers ? may_handle_signals(target) : uses_signal_flags(target);
        if (!map_get(&search->states, target) || (is_handler && !map_get(&search->roles.offloads, target)))
            continue;
        add_facts(&owner->linkage, target, FACT_ENTRY | (call->state & IN_TIME_LOOP ? FACT_IN_TIME_LOOP : 0));
        if ((!owner->is_marked || (call->state & IN_TIME_LOOP)) &&
            !is_instrumented_already(owner, target, members))
            must_change(owner, format("'%s' runs between marked loops", target->name));
    }
}

static void remark_on_unseen_callee(const Search *search, const Call *call)
{
    const Function *callee = call->expr->function;
    if ((call->state & IN_TIME_LOOP) && is_in_another_file(callee) &&
        targets_of(&search->program->graph, callee)->count == 0)
        remark(call->expr->location,
               "data on the device may be copied back each time this runs, since the link has no source for "
               "'%s'; compile its file with gpcc and link the object, or call it less often",
               callee->name);
}

static void note_offloading_callees(const Search *search, Part *part)
{
    const Roles *roles = &search->roles;
    const List functions = functions_named_in(part->unit);
    FOR_EACH (const Function, callee, functions)
        if (is_tested_callee(callee) && map_get(&roles->offloads, callee))
            add_facts(&part->linkage, callee,
                      FACT_OFFLOADS | (map_get(&roles->repeats, callee) ? FACT_REPEATS : 0));
}

static bool leads_to_loops_elsewhere(const Search *search, const Call *call)
{
    FOR_EACH (const Function, target, *targets_of(&search->program->graph, call->expr->function))
        if (target->unit != call->caller->unit && map_get(&search->roles.offloads, target))
            return true;
    return false;
}

static void connect_calls(Search *search)
{
    Map members = {0};
    FOR_EACH (const Call, call, search->calls) {
        Part *part = part_of(search->program, call->caller);
        if (leads_to_loops_elsewhere(search, call))
            must_change(part, format("'%s' calls marked loops in other files", call->caller->name));
        /* A marked file takes long to compile again. */
        const bool may_summarise = wants_summary(call) || !part->is_marked || part->reason;
        if (!may_summarise || !take_summary(search->program, part, call->expr->function))
            make_entries(search, call, &members);
        remark_on_unseen_callee(search, call);
    }
}

static void find_allocators(Search *search)
{
    const CallGraph *graph = &search->program->graph;
    FOR_EACH (const Unit, unit, graph->units) {
        const List own = allocator_functions(unit);
        FOR_EACH (const Function, function, own)
            if (list_add_unique(&search->allocators, function))
                add_reached(graph, nodes_in(graph, function), &search->allocators);
    }
}

void follow_time_loops(Program *program)
{
    Search search = {.program = program, .has_handlers = installs_handlers(&program->graph.units)};
    FOR_EACH (const Part, part, program->parts) {
        const List loops = innermost_marked_loops(part->unit);
        FOR_EACH (const Stmt, loop, loops)
            if (part->keeps_data)
                map_put(&search.roles.is_offloaded, loop, loop);
    }
    find_allocators(&search);
    find_offloading_functions(&search);
    FOR_EACH (const Function, function, program->graph.functions)
        if (map_get(&search.roles.offloads, function) && opens_scope(&search.roles, function))
            visit_function(&search, function, 0);
    if (search.states.count == 0)
        return;
    FOR_EACH (const Call, call, search.calls)
        if (wants_summary(call))
            offer_summary(program, call->expr->function);
    connect_calls(&search);
    FOR_EACH (Part, part, program->parts) {
        note_offloading_callees(&search, part);
        if (!part->is_marked && starts_threads(part->unit))
            must_change(part, "it starts threads");
    }
}
