/* Pieces of IR for kernels whose threads work together, or take several iterations at a time. */
#include "ir/build.h"
#include "lower/lowering.h"

Expr *rank_in_block(void)
{
    Expr *rank = axis_intrinsic(INTRINSIC_LOCAL_INDEX, AXIS_COUNT - 1);
    for (int axis = AXIS_COUNT - 2; axis >= 0; axis--)
        rank = new_binary(OP_ADD, new_binary(OP_MULTIPLY, rank, axis_intrinsic(INTRINSIC_BLOCK_SIZE, axis)),
                          axis_intrinsic(INTRINSIC_LOCAL_INDEX, axis));
    return rank;
}

Expr *threads_in_block(void)
{
    Expr *threads = axis_intrinsic(INTRINSIC_BLOCK_SIZE, 0);
    for (int axis = 1; axis < AXIS_COUNT; axis++)
        threads = new_binary(OP_MULTIPLY, threads, axis_intrinsic(INTRINSIC_BLOCK_SIZE, axis));
    return threads;
}

void append_barrier(Stmt *block)
{
    append_stmt(block, new_evaluate(new_intrinsic(INTRINSIC_BARRIER, void_type(), &(List){0})));
}

Stmt *append_unrolled_loop(Stmt *block, const char *name, int count)
{
    Stmt *loop = append_counting_loop(block, name, new_int(0), new_int(count), new_int(1));
    loop->unroll = UNROLL_FULLY;
    return loop;
}

Variable *declare_shared_array(const Lowering *lowering, const char *name, const Type *element, long length)
{
    Variable *array = new_variable(name, array_type(element, length));
    array->storage = STORAGE_SHARED;
    append_stmt(lowering->code.prologue, new_declare(array, NULL));
    return array;
}

Stmt *append_loop_over_units(Lowering *lowering, Stmt *block, const char *name, Polynomial count, int threads)
{
    lowering->mapping.units = count;
    lowering->mapping.unit_threads = threads;
    if (lowering->is_for_host)
        return append_counting_loop(block, name, new_reference(lowering->task.first_iteration),
                                    new_reference(lowering->task.end_iteration), new_long(1));
    return append_counting_loop(block, name,
                                new_convert(axis_intrinsic(INTRINSIC_BLOCK_INDEX, 0), long_type()),
                                host_number(lowering, count, format("%ss", name)),
                                new_convert(axis_intrinsic(INTRINSIC_BLOCK_COUNT, 0), long_type()));
}

/* In this form, the device's compiler sees that the loop is no more than a test. */
void limit_to_iteration(Stmt *loop, Expr *first)
{
    Expr *is_first = new_binary(OP_EQUAL, new_reference(loop->variable), first);
    Expr *exists = new_binary(OP_GREATER_EQUAL, new_reference(loop->variable), new_long(0));
    loop->condition = new_binary(OP_AND, new_binary(OP_AND, is_first, exists), loop->condition);
}

Polynomial divided_up(Polynomial count, int divisor)
{
    return quotient_of(add_constant(count, divisor - 1), constant(divisor));
}
