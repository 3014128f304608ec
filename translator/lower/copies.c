/* Arrays of which each thread has its own copy.

   A thread first fills its copy with the identity, or with the program's values. A second kernel then
   folds the copies into the array, a subgroup for each element: by the reduction's operator, or by taking
   the value with the latest stamp. If every iteration writes the same elements, the last one works on the
   array itself, and nothing is folded. */
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/unaligned.h"
#include "target/device.h"
#include "target/interface.h"

Expr *copies_member(Lowering *lowering, const Array *array, const char *name)
{
    return new_member(argument_reference(lowering, ARGUMENT_COPIES, array),
                      device_field(copies_type(), name));
}

/* The number of this thread's copy. Lanes have one together. */
static Expr *thread_rank(const Lowering *lowering)
{
    if (lowering->is_for_host)
        return new_reference(lowering->task.thread);
    Expr *rank = new_intrinsic(INTRINSIC_THREAD_RANK, long_type(), &(List){0});
    return lowering->lanes.plan ? new_binary(OP_DIVIDE, rank, new_convert(lane_count(lowering), long_type()))
                                : rank;
}

static Stmt *loop_over_own_copy(Lowering *lowering, const char *name, Expr *count)
{
    if (!lowering->lanes.plan)
        return append_counting_loop(lowering->code.prologue, name, new_long(0), count, new_long(1));
    return append_counting_loop(lowering->code.prologue, name, new_convert(lane_index(lowering), long_type()),
                                count, new_convert(lane_count(lowering), long_type()));
}

Expr *copy_base(Lowering *lowering, const Array *array, Expr *thread)
{
    return new_offset(copies_member(lowering, array, "first"),
                      new_binary(OP_MULTIPLY, thread, copies_member(lowering, array, "stride")));
}

static const Type *written_type(const Array *array)
{
    return ((const Access *)array->group->writes.items[0])->type;
}

static Expr *element_count(Lowering *lowering, const Array *array, const Type *type)
{
    return new_binary(OP_DIVIDE, copies_member(lowering, array, "size"), new_long(type->size));
}

/* Elements count from the first one that a copy holds. */
static Expr *element_at(Lowering *lowering, const Array *array, Expr *base, const Type *type, Variable *index)
{
    Expr *first = byte_offset(base, copies_member(lowering, array, "begin"), pointer_type(type));
    return new_dereference(new_offset(first, new_reference(index)));
}

static Expr *stamp_at(Lowering *lowering, const Array *array, Expr *thread, Expr *index)
{
    Expr *row = new_binary(OP_MULTIPLY, thread, element_count(lowering, array, written_type(array)));
    return new_dereference(
        new_offset(copies_member(lowering, array, "stamps"), new_binary(OP_ADD, row, index)));
}

/* It divides the place and the size of each access. */
static const Type *widest_word(const Nest *nest, const Group *group)
{
    long size = common_divisor(sizeof(long), base_alignment(nest, group->object));
    FOR_EACH (const Access, access, group->accesses)
        size = common_divisor(size, common_divisor(content(access->offset), access->size));
    return integer_type(size, false);
}

static void initialise_copy(Lowering *lowering, const Array *array, Variable *own)
{
    const Group *group = array->group;
    const bool is_stamped = (array->flags & GPCC_STAMPED) != 0;
    if (group->use == USE_COPIES || is_stamped) {
        const Type *type = written_type(array);
        Stmt *loop = loop_over_own_copy(lowering, "element", element_count(lowering, array, type));
        if (is_stamped)
            append_assign(loop->body,
                          stamp_at(lowering, array, thread_rank(lowering), new_reference(loop->variable)),
                          new_long(0));
        else
            append_assign(loop->body, element_at(lowering, array, new_reference(own), type, loop->variable),
                          identity_of(group->op, type));
    }
    if (group->is_copied_in) {
        const Type *word = widest_word(lowering->nest, group);
        Stmt *loop = loop_over_own_copy(lowering, "word", element_count(lowering, array, word));
        Expr *original = element_at(lowering, array, argument_reference(lowering, ARGUMENT_DEVICE, array),
                                    word, loop->variable);
        /* The last iteration may be writing there, but only bytes that the others write before they read. */
        original->is_volatile = true;
        append_assign(loop->body, element_at(lowering, array, new_reference(own), word, loop->variable),
                      original);
    }
}

void declare_copies(Lowering *lowering)
{
    FOR_EACH (const Group, group, lowering->plan->groups)
        if (group->use == USE_SCRATCH && group->scratch == SCRATCH_LOCAL &&
            !map_get(&lowering->thread.own, group->object))
            declare_own(lowering, group->object->variable, group->name, group->object->variable->type, NULL);
    FOR_EACH (const Array, array, lowering->offload->arrays) {
        if (!(array->flags & GPCC_PER_THREAD) || map_get(&lowering->thread.own, array->object))
            continue;
        const Variable *base = array->object->base->variable;
        const Type *type = base ? base->type : pointer_type(array->element);
        Variable *own = declare_own(lowering, array->object, base ? base->name : array->object->name, type,
                                    copy_base(lowering, array, thread_rank(lowering)));
        if (array->group)
            initialise_copy(lowering, array, own);
        lowering->flags |= GPCC_USES_COPIES;
    }
}

void choose_scratch(Lowering *lowering, const ChainLoop *chain_loop, Stmt *block, Variable *counter,
                    const Expr *count)
{
    Expr *next = new_binary(OP_ADD, new_convert(new_reference(counter), long_type()), new_long(1));
    Expr *is_last = new_binary(OP_EQUAL, next, copy_expr(count, NULL));
    lowering->mapping.is_last =
        lowering->mapping.is_last ? new_binary(OP_AND, lowering->mapping.is_last, is_last) : is_last;
    if (chain_loop != list_last(&lowering->plan->chain) || lowering->trial.plan)
        return;
    Stmt *last = new_block();
    FOR_EACH (const Array, array, lowering->offload->arrays)
        if (array->group && array->group->use == USE_SCRATCH && array->group->scratch == SCRATCH_LAST) {
            append_assign(last, new_reference(map_get(&lowering->thread.own, array->object)),
                          argument_reference(lowering, ARGUMENT_DEVICE, array));
            end_interleaving(lowering, array, last);
        }
    if (last->children.count > 0)
        append_stmt(block, new_if(lowering->mapping.is_last, last));
}

static void stamp_write(Lowering *lowering, const Array *array, Expr *lvalue)
{
    const Type *bytes = pointer_type(integer_type(1, true));
    const Type *size = integer_type(sizeof(long), false);
    Stmt *steps = new_block();
    Variable *element = declare_in(steps, "element", new_address(detach(lvalue)));
    Expr *first = byte_offset(new_reference(map_get(&lowering->thread.own, array->object)),
                              copies_member(lowering, array, "begin"), bytes);
    Variable *place = declare_in(
        steps, "place",
        new_expr(EXPR_DIFFERENCE, long_type(), 2, new_convert(new_reference(element), bytes), first));
    Stmt *is_here = append_if(steps, new_binary(OP_LESS, new_convert(new_reference(place), size),
                                                new_convert(copies_member(lowering, array, "size"), size)));
    Expr *index = new_binary(OP_DIVIDE, new_reference(place), new_long(lvalue->type->size));
    append_assign(is_here, stamp_at(lowering, array, thread_rank(lowering), index),
                  new_reference(lowering->thread.now));
    Expr *block = new_expr(EXPR_BLOCK, element->type, 1, new_reference(element));
    block->statements = steps;
    *lvalue = *new_dereference(block);
}

void stamp_scratch_writes(Lowering *lowering)
{
    FOR_EACH (const Array, array, lowering->offload->arrays) {
        if (!(array->flags & GPCC_STAMPED))
            continue;
        if (!lowering->thread.now)
            lowering->thread.now = declare_own(lowering, NULL, "now", long_type(), new_long(0));
        FOR_EACH (const Access, write, array->group->writes)
            stamp_write(lowering, array, copy_of(lowering, write->node));
    }
}

static Expr *fold_parts(const Lowering *lowering, Operator op, Variable *value)
{
    if (lowering->is_for_host)
        return new_reference(value);
    Expr *fold = new_expr(EXPR_INTRINSIC, value->type, 2, new_reference(value),
                          new_integer(int_type(), SUBGROUP_WIDTH));
    fold->intrinsic = INTRINSIC_LANE_FOLD;
    fold->op = op;
    return fold;
}

static Expr *lane(const Lowering *lowering)
{
    return lowering->is_for_host ? new_long(0)
                                 : new_binary(OP_REMAINDER, axis_intrinsic(INTRINSIC_THREAD_INDEX, 0),
                                              new_long(SUBGROUP_WIDTH));
}

static Stmt *loop_over_copies(Lowering *lowering, const Array *array, Stmt *block)
{
    return append_counting_loop(block, "copy", lane(lowering), copies_member(lowering, array, "count"),
                                new_long(lowering->is_for_host ? 1 : SUBGROUP_WIDTH));
}

static void fold_element(Lowering *lowering, const Array *array, Stmt *block, Variable *index)
{
    const Group *group = array->group;
    const Type *type = written_type(array);
    Variable *part = declare_in(block, "part", identity_of(group->op, type));
    Stmt *loop = loop_over_copies(lowering, array, block);
    Expr *copy =
        element_at(lowering, array, copy_base(lowering, array, new_reference(loop->variable)), type, index);
    append_assign(loop->body, new_reference(part), combined(group, new_reference(part), copy));
    Variable *total = declare_in(block, "total", fold_parts(lowering, group->op, part));
    Expr *matters = new_binary(OP_NOT_EQUAL, new_reference(total), identity_of(group->op, type));
    Stmt *store = append_if(block, new_binary(OP_AND, new_unary(OP_NOT, lane(lowering)), matters));
    Expr *target =
        element_at(lowering, array, argument_reference(lowering, ARGUMENT_DEVICE, array), type, index);
    Expr *old =
        element_at(lowering, array, argument_reference(lowering, ARGUMENT_DEVICE, array), type, index);
    append_assign(store, target, combined(group, old, new_reference(total)));
    if (may_overflow(lowering->plan, group))
        append_range_test(lowering, store, group, target);
}

static void keep_latest_element(Lowering *lowering, const Array *array, Stmt *block, Variable *index)
{
    const Type *type = written_type(array);
    Variable *latest = declare_in(block, "latest", new_long(0));
    Variable *owner = declare_in(block, "owner", new_long(0));
    Stmt *loop = loop_over_copies(lowering, array, block);
    Variable *stamp = declare_in(
        loop->body, "stamp", stamp_at(lowering, array, new_reference(loop->variable), new_reference(index)));
    Stmt *is_later =
        append_if(loop->body, new_binary(OP_GREATER, new_reference(stamp), new_reference(latest)));
    append_assign(is_later, new_reference(latest), new_reference(stamp));
    append_assign(is_later, new_reference(owner), new_reference(loop->variable));
    Variable *overall = declare_in(block, "overall", fold_parts(lowering, OP_MAXIMUM, latest));
    Stmt *store =
        append_if(block, new_binary(OP_AND, new_reference(latest),
                                    new_binary(OP_EQUAL, new_reference(latest), new_reference(overall))));
    append_assign(
        store, element_at(lowering, array, argument_reference(lowering, ARGUMENT_DEVICE, array), type, index),
        element_at(lowering, array, copy_base(lowering, array, new_reference(owner)), type, index));
}

static Expr *in_subgroups(const Lowering *lowering, Intrinsic intrinsic, long on_host)
{
    return lowering->is_for_host
               ? new_long(on_host)
               : new_binary(OP_DIVIDE, axis_intrinsic(intrinsic, 0), new_long(SUBGROUP_WIDTH));
}

bool finish_copies(Lowering *lowering)
{
    FOR_EACH (const Array, array, lowering->offload->arrays) {
        if (!array->group || (array->group->use != USE_COPIES && !(array->flags & GPCC_STAMPED)))
            continue;
        Stmt *loop = append_counting_loop(lowering->code.prologue, "element",
                                          in_subgroups(lowering, INTRINSIC_THREAD_INDEX, 0),
                                          element_count(lowering, array, written_type(array)),
                                          in_subgroups(lowering, INTRINSIC_THREAD_COUNT, 1));
        if (array->flags & GPCC_STAMPED)
            keep_latest_element(lowering, array, loop->body, loop->variable);
        else
            fold_element(lowering, array, loop->body, loop->variable);
        lowering->flags |= GPCC_FINISHES;
    }
    return lowering->flags != 0;
}
