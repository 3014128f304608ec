/* Range checks that let a loop go on, so that the loads of several iterations can be under way together.
   A read that misses gives zero, and the thread stops once the loop has ended. */
#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "lower/lowering.h"
#include "support/arena.h"

/* Whether a wrong value can do no harm before the loop ends. */
static bool only_gathers(const Lowering *lowering, const Level *level)
{
    FOR_EACH (const Level, inner, lowering->nest->levels)
        if (inner->parent == level)
            return false;
    FOR_EACH (const Access, access, lowering->nest->accesses) {
        const Group *group = map_get(&lowering->plan->group_of, access);
        const bool is_own = access->object->kind == OBJECT_LOCAL || (group && group->cell_type);
        if (is_within(access->time, level->whole) &&
            (is_own ? !is_constant(access->offset) : access->is_write))
            return false;
    }
    const Nodes nodes = nodes_of_stmt(level->loop->body);
    FOR_EACH (const Expr, node, nodes.expressions) {
        const LibraryFunction *library =
            node->kind == EXPR_CALL ? find_library_function(node->function) : NULL;
        const bool divides = node->op == OP_DIVIDE || node->op == OP_REMAINDER;
        if ((node->kind == EXPR_CALL && (!library || library->kind != LIBRARY_PURE)) ||
            (divides && is_integer(node->operands[1]->type) && node->operands[1]->kind != EXPR_INTEGER))
            return false;
    }
    return true;
}

/* Of Expr. */
static List checked_reads(const Stmt *body)
{
    List reads = {0};
    Map is_place = {0};
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (const Expr, node, nodes.expressions) {
        if (node->kind == EXPR_ADDRESS)
            map_put(&is_place, node->operands[0], node);
        const Expr *pointer = node->kind == EXPR_DEREFERENCE ? node->operands[0] : NULL;
        if (pointer && pointer->kind == EXPR_INTRINSIC && pointer->intrinsic == INTRINSIC_CHECK &&
            (is_integer(node->type) || node->type->kind == TYPE_REAL) && !map_get(&is_place, node))
            list_append(&reads, node);
    }
    return reads;
}

static void defer_checks_of(Lowering *lowering, Stmt *loop, const Stmt *body)
{
    const List reads = checked_reads(body);
    if (reads.count == 0)
        return;
    Stmt *block = new_block();
    Variable *missed = declare_in(block, "missed", new_int(-1));
    FOR_EACH (Expr, read, reads) {
        Expr *check = read->operands[0];
        check->intrinsic = INTRINSIC_GATHER;
        check->type = read->type;
        check->operands[2] = new_address(new_reference(missed));
        *read = *check;
    }
    append_stmt(block, arena_copy(loop, sizeof *loop));
    List operands = {0};
    list_append(&operands, new_reference(missed));
    list_append(&operands, argument_reference(lowering, ARGUMENT_STATUS, NULL));
    append_stmt(block, new_evaluate(new_intrinsic(INTRINSIC_REPORT_MISS, void_type(), &operands)));
    *loop = *block;
}

void defer_checks(Lowering *lowering)
{
    const ChainLoop *last = list_last(&lowering->plan->chain);
    const Nodes own = nodes_of_stmt(last->level->loop->body);
    FOR_EACH (const Level, level, lowering->nest->levels) {
        if (!list_contains(&own.statements, level->loop) || level->loop->kind != STMT_FOR ||
            !can_be_counted(level) || !only_gathers(lowering, level))
            continue;
        Stmt *loop = copy_of(lowering, level->loop);
        const Stmt *body = copy_of(lowering, level->loop->body);
        const Nodes nodes = nodes_of_stmt(loop);
        /* Lanes that share the loop out have wrapped it in a block. */
        FOR_EACH (Stmt, statement, nodes.statements)
            if (statement->body == body)
                loop = statement;
        defer_checks_of(lowering, loop, body);
    }
}
