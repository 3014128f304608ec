/* Takes each step through the tracer and the lowering of any parallel nest, so that it gets tiles, lanes or
   strips. Only the planner is passed over: the schedule has proved the step's loops parallel. */
#include "analysis/liveness.h"
#include "analysis/plan/planner.h"
#include "analysis/trace/trace.h"
#include "ir/build.h"
#include "ir/describe.h"
#include "ir/directive.h"
#include "ir/walk.h"
#include "lower/lowering.h"
#include "lower/schedules/schedule.h"
#include "normalize/isolate.h"
#include "support/arena.h"

enum {
    MAX_STEPS = 16, /* each adds to the time that a build takes */
    MAX_PIECES = 8  /* convex ones, of a step's threads */
};

static void list_steps(Schedule *schedule, const List *nodes, int depth)
{
    FOR_EACH (const Node, node, *nodes) {
        if (node->iterator) {
            list_steps(schedule, &node->children, depth + 1);
            continue;
        }
        Step *step = NEW(Step);
        *step = (Step){.node = node, .depth = depth, .launch = new_function("step", void_type())};
        list_append(&schedule->steps, step);
    }
}

/* On other sets isl can spend minutes in a few operations, which its quota would not stop. */
static bool has_plain_grid(const Node *step)
{
    isl_set *threads = threads_of(&step->parts);
    const bool is_plain = isl_set_n_basic_set(threads) <= MAX_PIECES;
    isl_set_free(threads);
    return is_plain;
}

/* An irregular loop inside a statement may be of any length. */
static bool has_only_short_loops(const Node *step)
{
    FOR_EACH (const Part, part, step->parts) {
        const Nodes nodes = nodes_of_stmt(part->statement->body);
        FOR_EACH (const Stmt, statement, nodes.statements)
            if (is_loop(statement))
                return false;
        for (int i = 0; i < part->statement->coordinates.count; i++)
            if (varies_with(part->domain, part->placement, i))
                return false;
    }
    return true;
}

/* NULL unless the trace finds what was generated. */
static Plan *plan_step(const Schedule *schedule, const Step *step, const List *loops, Stmt *body)
{
    const Nest *whole = schedule->model->nest;
    const Part *first = step->node->parts.items[0];
    for (int i = loops->count - 1; i >= 0; i--) {
        Stmt *loop = loops->items[i];
        loop->location = first->statement->location;
        loop->body = body;
        body = new_block();
        append_stmt(body, loop);
    }
    Function *holder = new_function(whole->code.function->name, void_type());
    holder->unit = whole->code.function->unit;
    holder->body = body;
    verify_function(holder, "scheduling");
    Nest *nest = NEW(Nest);
    *nest = (Nest){.code.original = loops->items[0],
                   .code.function = holder,
                   .rules.wraps = whole->rules.wraps,
                   .rules.is_step = true};
    /* Round after round, a difference in rounding can grow without bound. A shared sum has its lanes. */
    nest->rules.has_short_loops = has_only_short_loops(step->node);
    nest->rules.keeps_order = step->depth > 0 || step->node->is_sealed;
    isolate(&nest->code, &nest->refusal, &(List){0});
    if (!nest->refusal.reason)
        trace(nest);
    if (nest->refusal.reason)
        return NULL;
    Plan *plan = begin_plan(nest, NULL);
    if (plan->chain.count < loops->count)
        return NULL;
    plan->needs_arrays_apart = true;
    plan->chain.count = loops->count;
    FOR_EACH (ChainLoop, chain_loop, plan->chain) {
        chain_loop->is_parallel = true;
        chain_loop->axis = loops->count - 1 - chain_loop_index;
    }
    FOR_EACH (Group, group, plan->groups)
        group->cell_type = NULL;
    return plan;
}

/* The loop that walks along memory goes innermost, for host threads as for the axis x. */
static bool put_fastest_last(const Plan *plan, const List *loops)
{
    const ChainLoop *best = list_last(&plan->chain);
    FOR_EACH (const ChainLoop, chain_loop, plan->chain)
        if (coalescing_score(plan, chain_loop->level) > coalescing_score(plan, best->level))
            best = chain_loop;
    const int position = list_find(&plan->chain, best);
    void *fastest = loops->items[position];
    for (int i = position; i + 1 < loops->count; i++)
        loops->items[i] = loops->items[i + 1];
    loops->items[loops->count - 1] = fastest;
    return position + 1 < loops->count;
}

static bool lower_step(const Schedule *schedule, Step *step, const char *name)
{
    Stmt *body;
    const List loops = generate_step(schedule, step, &body);
    Plan *plan = has_failed(schedule->model) ? NULL : plan_step(schedule, step, &loops, body);
    if (plan && put_fastest_last(plan, &loops))
        plan = plan_step(schedule, step, &loops, body);
    step->offload = plan ? lower_plan(plan, name) : NULL;
    if (!step->offload)
        return false;
    FOR_EACH (const Array, array, step->offload->arrays)
        if (array->flags != 0 || array->object->kind != OBJECT_POINTEE)
            return false;
    return true;
}

static bool is_read_first(const Object *object)
{
    FOR_EACH (const Access, access, object->accesses)
        if (!access->is_write && !access->defined_at)
            return true;
    return false;
}

/* The host leaves each variable as the loop would. Returns false if it cannot work one out. */
static bool settle_groups(const Model *model, const Plan *plan)
{
    const Nest *nest = plan->nest;
    FOR_EACH (Group, group, plan->groups) {
        if (!group->is_whole_variable) {
            group->cell_type = NULL;
            continue;
        }
        const Slot *slot = whole_slot(group->object);
        group->use = USE_PRIVATE;
        group->is_live = is_read_first(group->object) ||
                         is_live_after(group->object->variable, nest->code.original, nest->code.function);
        FOR_EACH (const Buffer, buffer, model->carried) {
            if (buffer->object == group->object && discards(nest->code.original, group->object->variable))
                return false;
            group->is_live &= buffer->object != group->object;
        }
        group->last_value = slot ? map_get(&nest->values.last, slot) : NULL;
        if (group->is_live && !group->last_value)
            return false;
    }
    return true;
}

static Offload *describe_whole(const Model *model, const List *nodes, const Directive *directive,
                               const char *name)
{
    Plan *plan = begin_plan(model->nest, directive);
    plan->needs_arrays_apart = true;
    if (plan->chain.count == 0 || !settle_groups(model, plan))
        return NULL;
    if (isl_set_is_empty(model->overruns) != isl_bool_true)
        add_guard(
            &plan->guards,
            new_unary(OP_NOT, over_parameters(model, test_for_parameters(isl_set_copy(model->overruns)))),
            "a subscript runs past the end of its row");
    FOR_EACH (const Node, node, *nodes)
        if (node->misfits && isl_set_is_empty(node->misfits) != isl_bool_true)
            add_guard(
                &plan->guards,
                new_unary(OP_NOT, over_parameters(model, test_for_parameters(isl_set_copy(node->misfits)))),
                "an iteration reads what an earlier one has written");
    Offload *whole = begin_offload(plan, name);
    for (int i = 0; whole && i < whole->arrays.count; i++)
        if (((const Array *)whole->arrays.items[i])->flags != 0)
            return NULL;
    return whole;
}

Schedule *lower_schedule(Model *model, const List *nodes, const Directive *directive, const char *name)
{
    Schedule *schedule = NEW(Schedule);
    *schedule = (Schedule){.model = model, .whole = describe_whole(model, nodes, directive, name)};
    list_steps(schedule, nodes, 0);
    if (!schedule->whole || schedule->steps.count > MAX_STEPS)
        return NULL;
    FOR_EACH (const Step, step, schedule->steps)
        if (!has_plain_grid(step->node))
            return NULL;
    find_temporaries(schedule);
    schedule->program = generate_program(schedule, nodes);
    FOR_EACH (Step, step, schedule->steps)
        if (!lower_step(schedule, step, format("%s_%d", name, step_index + 1)))
            return NULL;
    return has_failed(model) ? NULL : schedule;
}
