/* Lets a thread take neighbouring iterations, and fetch their small elements with one load for each array. */
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/lowering.h"
#include "support/arena.h"
#include "target/device.h"

enum {
    LARGEST_ELEMENT = 4, /* beyond this, single elements keep the memory busy */
    MOST_BATCHES = 4
};

/* The elements that one thread's iterations read at one subscript. */
typedef struct {
    const Access *access;
    Variable *first; /* points to the element of iteration 0 */
    Variable *values;
} Batch;

static bool can_be_batched(const Lowering *lowering, const Access *access, const Level *level)
{
    const Array *array = map_get(&lowering->offload->array_of, access->object);
    const Polynomial moving = subtract(access->offset, invariant_part(access->offset));
    return array && array->flags == 0 && !array->is_written && !array->is_unbounded && !array->may_alias &&
           access->node && !access->is_ambiguous && !access->path && !access->is_hoisted &&
           access->domain == level->domain && is_arithmetic(access->type) &&
           access->size <= LARGEST_ELEMENT &&
           are_equal(moving, scale(of_symbol(level->counter), access->size));
}

static Batch *batch_for(const List *batches, const Access *access)
{
    FOR_EACH (Batch, batch, *batches)
        if (batch->access->object == access->object && batch->access->type == access->type &&
            are_equal(batch->access->offset, access->offset))
            return batch;
    return NULL;
}

/* Of Access: those of the loop's own text, whose subscripts can be left out. */
static List find_reads(const Lowering *lowering, const Level *level, const Stmt *loop)
{
    const Nodes nodes = nodes_of_stmt(loop->body);
    List reads = {0};
    FOR_EACH (const Access, access, lowering->nest->accesses)
        if (can_be_batched(lowering, access, level) && !has_side_effects(access->node) &&
            list_contains(&nodes.expressions, copy_of(lowering, access->node)))
            list_append(&reads, access);
    return reads;
}

/* Of Batch. Neighbours such as 'a[i]' and 'a[i + 1]' cannot both be aligned, so only the first has one. */
static List find_batches(const List *reads)
{
    List batches = {0};
    List objects = {0};
    FOR_EACH (const Access, access, *reads)
        if (batches.count < MOST_BATCHES && list_add_unique(&objects, access->object))
            list_append(&batches, arena_copy(&(Batch){.access = access}, sizeof(Batch)));
    return batches;
}

static const Type *batch_type(const Lowering *lowering, const Batch *batch, long turns)
{
    Type *type = new_record_type(format("%s_batch", lowering->offload->name));
    add_field(type, "elements", array_type(batch->access->type, turns));
    type->alignment = type->size;
    return type;
}

static Expr *declare_first(Lowering *lowering, Stmt *block, Batch *batch, long turns)
{
    const Access *access = batch->access;
    const Array *array = map_get(&lowering->offload->array_of, access->object);
    Expr *base = argument_reference(lowering, ARGUMENT_DEVICE, array);
    const Polynomial offset = invariant_part(access->offset);
    const Type *type = pointer_type(access->type);
    Expr *first = is_zero(offset) ? new_convert(base, type)
                                  : byte_offset(base, host_number(lowering, offset, "offset"), type);
    batch->first = declare_in(block, "first", first);
    Expr *start =
        new_offset(new_reference(batch->first), argument_reference(lowering, ARGUMENT_WINDOW_BEGIN, NULL));
    return new_binary(OP_BIT_AND, new_convert(start, long_type()), new_long(turns * access->size - 1));
}

static void append_turns(Lowering *lowering, Stmt *block, const Stmt *loop, Variable *begin,
                         const List *reads, const List *batches, long turns)
{
    FOR_EACH (Batch, batch, *batches) {
        Expr *address = new_offset(new_reference(batch->first), new_reference(begin));
        const Type *type = pointer_type(batch_type(lowering, batch, turns));
        batch->values = declare_in(block, "batch", new_dereference(new_convert(address, type)));
    }
    const Stmt *turn = append_unrolled_loop(block, "turn", (int)turns);
    Map renamed = {0};
    Expr *ahead = new_convert(new_reference(turn->variable), long_type());
    append_iteration(turn->body, loop, new_binary(OP_ADD, new_reference(begin), ahead), &renamed);
    FOR_EACH (const Access, read, *reads) {
        const Batch *batch = batch_for(batches, read);
        if (!batch)
            continue;
        Expr *elements = new_member(new_reference(batch->values), batch->values->type->fields.items[0]);
        Expr *node = map_get(&renamed, copy_of(lowering, read->node));
        *node = *element_of(elements, new_reference(turn->variable));
    }
}

void append_wide_loop(Lowering *lowering, Stmt *block, const Stmt *loop, Variable *stride)
{
    const Level *level = ((const ChainLoop *)list_last(&lowering->plan->chain))->level;
    const List reads = find_reads(lowering, level, loop);
    const List batches = find_batches(&reads);
    if (batches.count == 0)
        return;
    long turns = WIDEST_ACCESS;
    List names = {0};
    FOR_EACH (const Batch, batch, batches) {
        turns = WIDEST_ACCESS / batch->access->size < turns ? WIDEST_ACCESS / batch->access->size : turns;
        list_append(&names, format("'%s'", batch->access->object->name));
    }
    Expr *misalignment = NULL;
    FOR_EACH (Batch, batch, batches) {
        Expr *own = declare_first(lowering, block, batch, turns);
        misalignment = misalignment ? new_binary(OP_BIT_OR, misalignment, own) : own;
    }

    Stmt *aligned = append_if(block, new_unary(OP_NOT, misalignment));
    Expr *begin = argument_reference(lowering, ARGUMENT_WINDOW_BEGIN, NULL);
    Expr *count = new_binary(OP_SUBTRACT, argument_reference(lowering, ARGUMENT_WINDOW_END, NULL), begin);
    Variable *whole = declare_in(aligned, "in_batches", new_binary(OP_BIT_AND, count, new_long(-turns)));
    Expr *own = new_binary(OP_MULTIPLY, axis_intrinsic(INTRINSIC_THREAD_INDEX, 0), new_long(turns));
    const Stmt *wide =
        append_counting_loop(aligned, "batch_begin", new_binary(OP_ADD, copy_expr(begin, NULL), own),
                             new_binary(OP_ADD, copy_expr(begin, NULL), new_reference(whole)),
                             new_binary(OP_MULTIPLY, new_reference(stride), new_long(turns)));
    append_turns(lowering, wide->body, loop, wide->variable, &reads, &batches, turns);
    append_stmt(aligned,
                new_evaluate(new_update(OP_ADD, new_reference(loop->variable), new_reference(whole))));
    list_append(&lowering->techniques,
                format("%s come%s in wide loads", join(&names, ", "), names.count > 1 ? "" : "s"));
}
