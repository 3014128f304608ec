/* The marks that a trial leaves in shadow memory, and the stores that consult them afterwards.

   This is the LRPD test. Each access in doubt marks its cell with the number of its iteration, and a cell
   that one iteration writes and another reads is a conflict. Plain stores may meet: their cell keeps the
   latest iteration, and in the real run only that one stores. */
#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "lower/lowering.h"
#include "support/arena.h"
#include "symbolic/ranges.h"

/* The runtime compares the rows' bounds. Those of ragged rows can overlap though the rows do not. */
static bool has_ragged_rows(const Group *group)
{
    if (!group->needs_distinct_pointers || group->use != USE_SHARED)
        return false;
    FOR_EACH (const Access, access, group->accesses)
        if (!fills_its_box(access))
            return true;
    return false;
}

List marked_groups(const Plan *plan, bool is_for_host)
{
    const bool is_vouched = has_independent_clause(plan);
    List marked = {0};
    FOR_EACH (const Group, group, plan->groups) {
        const bool has_rows = is_vouched
                                  ? is_for_host && group->needs_distinct_pointers && group->use == USE_SHARED
                                  : has_ragged_rows(group);
        /* A thread's own variable has no shadow. GP_VERIFY still compares the results. */
        const bool is_local = group->use == USE_SCRATCH && group->scratch == SCRATCH_LOCAL;
        if (has_rows || is_assumed(group) || (group->assumption && is_for_host && !is_local))
            list_append(&marked, group);
    }
    return marked;
}

List accesses_of_unsure_extent(const Offload *offload)
{
    List found = {0};
    int written_count = 0;
    FOR_EACH (const Array, array, offload->arrays)
        written_count += array->is_written;
    FOR_EACH (const Array, array, offload->arrays) {
        const bool is_unsure = array->object->kind == OBJECT_POINTEE && written_count > array->is_written;
        if (!(is_unsure || array->range) || (array->flags & GPCC_PER_THREAD))
            continue;
        FOR_EACH (const Access, access, array->object->accesses)
            if (!access->is_hoisted && (footprint(access, NULL).flags & GPCC_UNBOUNDED))
                list_append(&found, access);
    }
    return found;
}

/* Of Access. An atomic group's own list leaves out the reads that its assumption is about. */
static List accesses_of(const Plan *plan, const Group *group)
{
    List accesses = {0};
    FOR_EACH (const Access, access, group->object->accesses)
        if (map_get(&plan->group_of, access) == group && (access->node || access->pointer))
            list_append(&accesses, access);
    return accesses;
}

void flag_marked_arrays(const Offload *offload)
{
    const List marked = marked_groups(offload->plan, true);
    FOR_EACH (const Group, group, marked) {
        Array *array = map_get(&offload->array_of, group->object);
        array->flags |= GPCC_MARKED | (is_assumed(group) ? GPCC_ASSUMED : 0);
        const List accesses = accesses_of(offload->plan, group);
        FOR_EACH (const Access, access, accesses) {
            const long step = common_divisor(content(access->offset), access->size);
            const long granule = common_divisor(step, access->type->alignment);
            array->granule = common_divisor(array->granule, granule);
        }
    }
}

/* Of ChainLoop: the parallel ones, down to the innermost that an assumption is about. */
static List marked_loops(const Plan *plan)
{
    int depth = 0;
    const List marked = marked_groups(plan, true);
    FOR_EACH (const Group, group, marked) {
        const int own = group->assumption ? group->assumption->depth : plan->chain.count;
        depth = own > depth ? own : depth;
    }
    List chain_loops = {0};
    FOR_EACH (const ChainLoop, chain_loop, plan->chain)
        if (chain_loop->is_parallel && chain_loop->level->depth <= depth)
            list_append(&chain_loops, chain_loop);
    return chain_loops;
}

Polynomial count_marked_iterations(const Plan *plan)
{
    Polynomial count = constant(1);
    const List chain_loops = marked_loops(plan);
    FOR_EACH (const ChainLoop, chain_loop, chain_loops)
        count = product_of(count, add_constant(maximum_of(chain_loop->extent, constant(0)), 1));
    return count;
}

static void number_iterations(Lowering *lowering)
{
    lowering->trial.marked_loops = marked_loops(lowering->plan);
    lowering->trial.iteration = declare_own(lowering, NULL, "iteration", long_type(), new_long(0));
}

/* Two stores that share a byte must share them all, since one cell speaks for a whole store. */
static bool is_all_or_nothing(const Group *group, const Access *write)
{
    FOR_EACH (const Access, other, group->writes)
        if (!are_paths_apart(write->path, other->path) &&
            (other->size != write->size || content(other->offset) % other->size != 0))
            return false;
    return true;
}

/* Whether it can be left out where a later iteration stores to the same place. */
static bool may_lose(const Plan *plan, const Syntax *syntax, const Group *group, const Access *write)
{
    return is_assumed(group) && group->use == USE_SHARED && write->node && !write->is_partial &&
           !write->is_ambiguous && write->cause->kind == EXPR_ASSIGN &&
           map_get(&syntax->is_discarded, write->cause) && is_all_or_nothing(group, write) &&
           marked_loops(plan).count == 1;
}

static long kind_of_mark(const Plan *plan, const Syntax *syntax, const Access *access)
{
    const Group *group = map_get(&plan->group_of, access);
    if (group->use == USE_SCRATCH)
        return GPCC_MARK_OWN | (access->is_write ? GPCC_MARK_WRITE | GPCC_MARK_SHARED : GPCC_MARK_READ);
    /* Atomic updates may meet each other, but no read. */
    if (group->use == USE_ATOMIC)
        return list_contains(&group->accesses, access) ? GPCC_MARK_WRITE | GPCC_MARK_SHARED : GPCC_MARK_READ;
    if (!access->is_write)
        return GPCC_MARK_READ;
    /* So may stores of one constant. */
    if (stores_one_value(group))
        return GPCC_MARK_WRITE;
    return may_lose(plan, syntax, group, access) ? GPCC_MARK_WRITE : GPCC_MARK_READ | GPCC_MARK_WRITE;
}

static Expr *as_number(Expr *pointer)
{
    return new_convert(pointer, long_type());
}

static Expr *new_mark(Lowering *lowering, const Access *access, long kind, Expr *pointer, Expr *size)
{
    const Array *array = map_get(&lowering->offload->array_of, access->object);
    Expr *shift = new_long(0);
    if (kind & GPCC_MARK_OWN)
        shift = new_binary(OP_SUBTRACT, as_number(argument_reference(lowering, ARGUMENT_DEVICE, array)),
                           as_number(new_reference(map_get(&lowering->thread.own, access->object))));
    List operands = {0};
    list_append(&operands, pointer);
    list_append(&operands, size);
    list_append(&operands, new_int(kind));
    list_append(&operands, new_int(array->number));
    list_append(&operands, new_reference(lowering->trial.iteration));
    list_append(&operands, shift);
    list_append(&operands, argument_reference(lowering, ARGUMENT_MARKS, NULL));
    list_append(&operands, argument_reference(lowering, ARGUMENT_STATUS, NULL));
    lowering->flags |= GPCC_MAY_FAULT;
    return new_intrinsic(INTRINSIC_MARK, pointer->type, &operands);
}

static void mark_lvalue(Lowering *lowering, const Access *access, long kind)
{
    Expr *place = copy_of(lowering, access->node);
    /* lower_memory has wrapped an argument of a library call. */
    while (!is_lvalue(place))
        place = place->operands[0];
    if (place->kind == EXPR_MEMBER && place->field->bit_width)
        place = place->operands[0];
    Expr *address = place->kind == EXPR_DEREFERENCE ? place->operands[0] : new_address(detach(place));
    *place = *new_dereference(new_mark(lowering, access, kind, address, new_long(place->type->size)));
}

/* Marks what a library call reads and then what it writes, once all its arguments are known. */
static void mark_call(Lowering *lowering, const Syntax *syntax, const Expr *call)
{
    const LibraryKind kind = find_library_function(call->function)->kind;
    Expr *copy = copy_of(lowering, call);
    Stmt *steps = new_block();
    List values = {0};
    for (int i = 0; i < call->operand_count; i++) {
        list_append(&values, declare_in(steps, "argument", copy->operands[i]));
        copy->operands[i] = new_reference(list_last(&values));
    }
    const List *accesses = map_get(&lowering->trial.plan->accesses_at, call);
    for (int i = call->operand_count - 1; i >= 0; i--)
        FOR_EACH (const Access, access, *accesses) {
            if (access->pointer != call->operands[i] ||
                !list_contains(&lowering->trial.plan->marked, map_get(&lowering->plan->group_of, access)))
                continue;
            Expr *size = kind == LIBRARY_OUTPUTS
                             ? new_long(access->size)
                             : new_convert(new_reference(list_at(&values, 2)), long_type());
            append_stmt(steps,
                        new_evaluate(new_mark(lowering, access, kind_of_mark(lowering->plan, syntax, access),
                                              new_reference(list_at(&values, i)), size)));
        }
    Expr *value = detach(copy);
    *copy = how_kept(lowering->trial.plan, call) == KEPT_WHOLE ? *new_expr(EXPR_BLOCK, call->type, 1, value)
                                                               : *new_expr(EXPR_BLOCK, void_type(), 0);
    copy->statements = steps;
}

static void mark_calls(Lowering *lowering, const Syntax *syntax, const Stmt *body)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (const Expr, node, nodes.expressions) {
        const List *accesses =
            node->kind == EXPR_CALL ? map_get(&lowering->trial.plan->accesses_at, node) : NULL;
        bool is_seed = false;
        for (int i = 0; accesses && i < accesses->count; i++)
            is_seed |= !((const Access *)accesses->items[i])->node &&
                       list_contains(&lowering->trial.plan->seeds, accesses->items[i]);
        if (is_seed && find_library_function(node->function))
            mark_call(lowering, syntax, node);
    }
}

void mark_accesses(Lowering *lowering)
{
    const Plan *plan = lowering->plan;
    const Syntax syntax = read_syntax(plan->nest);
    if (lowering->trial.plan->marked.count > 0)
        number_iterations(lowering);
    FOR_EACH (const Group, group, lowering->trial.plan->marked) {
        Map is_done = {0};
        const List accesses = accesses_of(plan, group);
        FOR_EACH (const Access, access, accesses) {
            if (!access->node || map_get(&is_done, access->node))
                continue;
            /* An update is one node that both reads and writes. */
            long kind = 0;
            FOR_EACH (const Access, same, accesses)
                kind |= same->node == access->node ? kind_of_mark(plan, &syntax, same) : 0;
            mark_lvalue(lowering, access, kind);
            map_put(&is_done, access->node, access);
        }
    }
    mark_calls(lowering, &syntax, plan->nest->code.root);
    FOR_EACH (const Function, function, plan->nest->code.functions)
        mark_calls(lowering, &syntax, function->body);
}

static void guard_store(Lowering *lowering, Expr *assignment)
{
    Stmt *steps = new_block();
    Variable *value = declare_in(steps, "value", assignment->operands[1]);
    Expr *target = assignment->operands[0];
    Variable *place = declare_in(
        steps, "place", target->kind == EXPR_DEREFERENCE ? target->operands[0] : new_address(target));
    List operands = {0};
    list_append(&operands, new_reference(place));
    list_append(&operands, new_reference(lowering->trial.iteration));
    list_append(&operands, argument_reference(lowering, ARGUMENT_MARKS, NULL));
    append_assign(append_if(steps, new_intrinsic(INTRINSIC_IS_LAST_STORE, int_type(), &operands)),
                  new_dereference(new_reference(place)), new_reference(value));
    *assignment = *new_expr(EXPR_BLOCK, value->type, 1, new_reference(value));
    assignment->statements = steps;
}

void guard_last_stores(Lowering *lowering)
{
    const Plan *plan = lowering->plan;
    List stores = {0};
    Syntax syntax = {0};
    FOR_EACH (const Group, group, plan->groups) {
        if (!is_assumed(group) || stores_one_value(group))
            continue;
        syntax = syntax.accesses_at.count > 0 ? syntax : read_syntax(plan->nest);
        FOR_EACH (const Access, write, group->writes)
            if (may_lose(plan, &syntax, group, write))
                list_add_unique(&stores, write->cause);
    }
    if (stores.count > 0)
        number_iterations(lowering);
    FOR_EACH (const Expr, store, stores)
        guard_store(lowering, copy_of(lowering, store));
}
