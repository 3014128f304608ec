/* Faults: where a thread gives up, so that the runtime undoes the run and leaves the loop to the host. */
#include <string.h>

#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "lower/lowering.h"
#include "support/arena.h"

enum {
    /* A GPU reserves stack for every thread that it can hold. */
    DEVICE_RECURSION_BYTES = 12 << 10,
    HOST_RECURSION_BYTES = 256 << 10,
    UNSEEN_FRAME_BYTES = 4 << 10, /* for spilled registers and the library's calls */
    MOST_SPECULATIVE_TURNS = 1 << 24,
    TURNS_BETWEEN_POLLS = 1 << 12
};

static Expr *new_fault(Lowering *lowering, int kind)
{
    List operands = {0};
    list_append(&operands, argument_reference(lowering, ARGUMENT_STATUS, NULL));
    list_append(&operands, new_int(kind));
    lowering->flags |= GPCC_MAY_FAULT;
    return new_intrinsic(INTRINSIC_FAULT, void_type(), &operands);
}

void append_fault_if(Lowering *lowering, Stmt *block, Expr *condition, int kind)
{
    append_stmt(append_if(block, condition), new_evaluate(new_fault(lowering, kind)));
}

static void append_stop_after_fault(Lowering *lowering, Stmt *block)
{
    List operands = {0};
    list_append(&operands, argument_reference(lowering, ARGUMENT_STATUS, NULL));
    append_fault_if(lowering, block, new_intrinsic(INTRINSIC_HAS_FAULTED, int_type(), &operands),
                    GPCC_FAULT_STALE);
}

static Expr *stack_position(Stmt *block, const char *name)
{
    Variable *marker = new_variable(name, integer_type(1, true));
    marker->is_addressed = true;
    append_stmt(block, new_declare(marker, NULL));
    return new_convert(new_address(new_reference(marker)), long_type());
}

static long bytes_of_variables(const Lowering *lowering)
{
    long bytes = 0;
    FOR_EACH (const Object, object, lowering->nest->objects) {
        const Group *group =
            object->accesses.count > 0 ? map_get(&lowering->plan->group_of, object->accesses.items[0]) : NULL;
        const bool is_own = object->kind == OBJECT_LOCAL ||
                            (group && group->use == USE_SCRATCH && group->scratch == SCRATCH_LOCAL);
        if (is_own && object->variable && object->variable->type->size > 0)
            bytes += object->variable->type->size;
    }
    return bytes;
}

/* Stacks grow downwards. A frame may be made before its test, so the stack has room for two more. */
static void limit_recursion(Lowering *lowering)
{
    const long limit = lowering->is_for_host ? HOST_RECURSION_BYTES : DEVICE_RECURSION_BYTES;
    Variable *top = declare_own(lowering, NULL, "stack_top", long_type(),
                                stack_position(lowering->code.prologue, "first_frame"));
    FOR_EACH (const Function, function, lowering->nest->code.functions) {
        if (!map_get(&lowering->nest->code.is_recursive, function))
            continue;
        Stmt *test = new_block();
        Expr *depth = new_binary(OP_SUBTRACT, new_reference(top), stack_position(test, "frame"));
        append_fault_if(lowering, test, new_binary(OP_GREATER, depth, new_long(limit)), GPCC_FAULT_DEPTH);
        prepend_stmts(((Function *)copy_of(lowering, function))->body, &test->children);
    }
    lowering->code.stack_bytes = limit + UNSEEN_FRAME_BYTES + 3 * bytes_of_variables(lowering);
}

void lower_stops(Lowering *lowering)
{
    const List bodies = bodies_of(lowering);
    FOR_EACH (const Stmt, body, bodies) {
        const Nodes nodes = nodes_of_stmt(body);
        FOR_EACH (Expr, node, nodes.expressions) {
            const LibraryFunction *library =
                node->kind == EXPR_CALL ? find_library_function(node->function) : NULL;
            if (library && library->kind == LIBRARY_STOP) {
                const bool is_call = strcmp(library->name, UNKNOWN_CALLEE) == 0;
                *node = *new_fault(lowering, is_call ? GPCC_FAULT_CALLEE : GPCC_FAULT_STOP);
                lowering->flags |= GPCC_STOPS;
            }
        }
    }
    const bool is_speculative =
        lowering->nest->code.is_search || (lowering->trial.plan && lowering->trial.plan->is_speculative);
    if ((lowering->flags & GPCC_RECURSES) && (!lowering->is_for_host || is_speculative))
        limit_recursion(lowering);
}

void test_capacities(Lowering *lowering)
{
    FOR_EACH (const Level, level, lowering->nest->levels) {
        if (!level->has_capacity ||
            (lowering->trial.plan && how_kept(lowering->trial.plan, level->loop) == DROPPED))
            continue;
        Stmt *loop = copy_of(lowering, level->loop);
        Stmt *test = new_block();
        Expr *room = host_number(lowering, level->capacity, "room");
        append_fault_if(lowering, test, new_binary(OP_GREATER, count_by_test(level, loop), room),
                        GPCC_FAULT_CAPACITY);
        list_append(&loop->children, new_evaluate(block_expression(test)));
        lowering->flags |= GPCC_STOPS;
    }
}

/* The length of the thread's own array that the expression indexes, or 0. */
static long indexed_length(const Expr *expr)
{
    const Expr *pointer = expr->kind == EXPR_OFFSET ? expr->operands[0] : NULL;
    const Expr *array = pointer && pointer->kind == EXPR_DECAY ? pointer->operands[0] : NULL;
    return array && array->kind == EXPR_VARIABLE && array->type->size > 0 ? array->type->length : 0;
}

/* Tests a divisor, or an index that no other check covers. */
static void guard_operand(Lowering *lowering, const Expr *expr)
{
    const bool divides =
        (expr->op == OP_DIVIDE || expr->op == OP_REMAINDER) && is_integer(expr->operands[1]->type);
    if ((!divides && indexed_length(expr) == 0) ||
        without_conversions(expr->operands[1])->kind == EXPR_INTEGER)
        return;
    const Type *size = integer_type(sizeof(long), false);
    Expr *operand = expr->operands[1];
    Stmt *steps = new_block();
    Variable *value = declare_in(steps, divides ? "divisor" : "index", detach(operand));
    append_fault_if(lowering, steps,
                    divides ? new_unary(OP_NOT, new_reference(value))
                            : new_binary(OP_GREATER, new_convert(new_reference(value), size),
                                         new_integer(size, indexed_length(expr))),
                    GPCC_FAULT_STALE);
    *operand = *new_expr(EXPR_BLOCK, value->type, 1, new_reference(value));
    operand->statements = steps;
}

static Stmt *count_turn(Lowering *lowering, Variable *turns)
{
    Stmt *block = new_block();
    Expr *count = new_update(OP_ADD, new_reference(turns), new_int(1));
    Stmt *poll =
        append_if(block, new_unary(OP_NOT, new_binary(OP_BIT_AND, count, new_int(TURNS_BETWEEN_POLLS - 1))));
    append_stop_after_fault(lowering, poll);
    append_fault_if(lowering, poll,
                    new_binary(OP_GREATER, new_reference(turns), new_int(MOST_SPECULATIVE_TURNS)),
                    GPCC_FAULT_ENDLESS);
    return block;
}

static void limit_turns(Lowering *lowering, const Stmt *original)
{
    Stmt *place = copy_of(lowering, original);
    Stmt *loop = arena_copy(place, sizeof *place);
    map_put(&lowering->code.copies, original, loop);
    *place = *new_block();
    prepend_stmts(loop->body, &count_turn(lowering, declare_in(place, "turns", new_int(0)))->children);
    append_stmt(place, loop);
}

static Stmt *body_of_iteration(const Lowering *lowering)
{
    const ChainLoop *last = list_last(&lowering->plan->chain);
    return ((Stmt *)copy_of(lowering, last->level->loop))->body;
}

static void limit_jumps(Lowering *lowering, const List *jumps)
{
    Variable *turns = declare_own(lowering, NULL, "jumps", int_type(), new_int(0));
    FOR_EACH (Stmt, jump, *jumps) {
        Stmt *block = count_turn(lowering, turns);
        append_stmt(block, arena_copy(jump, sizeof *jump));
        *jump = *block;
    }
    Stmt *start = new_block();
    append_assign(start, new_reference(turns), new_int(0));
    prepend_stmts(body_of_iteration(lowering), &start->children);
}

/* The runtime catches the host's crashes, so only kernels need tests against them. */
void guard_speculation(Lowering *lowering)
{
    List jumps = {0};
    const List bodies = bodies_of(lowering);
    FOR_EACH (const Stmt, body, bodies) {
        const Nodes nodes = nodes_of_stmt(body);
        FOR_EACH (const Expr, node, nodes.expressions)
            if (!lowering->is_for_host && node->kind != EXPR_INTRINSIC)
                guard_operand(lowering, node);
        FOR_EACH (const Stmt, statement, nodes.statements)
            if (statement->kind == STMT_GOTO)
                list_append(&jumps, statement);
    }
    if (jumps.count > 0)
        limit_jumps(lowering, &jumps);
    FOR_EACH (const Level, level, lowering->nest->levels)
        if (level->loop && !level->is_counted && level->depth > 1)
            limit_turns(lowering, level->loop);
    lowering->flags |= GPCC_SPECULATES;
    if (!lowering->trial.plan)
        return;
    Stmt *start = new_block();
    append_stop_after_fault(lowering, start);
    prepend_stmts(body_of_iteration(lowering), &start->children);
}
