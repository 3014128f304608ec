#include "normalize/plain_tests.h"

#include "ir/build.h"
#include "ir/describe.h"
#include "ir/walk.h"
#include "support/arena.h"

/* Whether the statements assign something that the test looks at. */
static bool changes_test(const Stmt *statements, const Expr *test)
{
    const Nodes nodes = nodes_of_stmt(statements);
    FOR_EACH (const Expr, node, nodes.expressions)
        if ((node->kind == EXPR_ASSIGN || node->kind == EXPR_UPDATE) &&
            mentions_expr(test, node->operands[0]))
            return true;
    return false;
}

static void invert(Stmt *choice, Stmt *body)
{
    Expr *test = choice->condition;
    choice->condition =
        test->kind == EXPR_UNARY && test->op == OP_NOT ? test->operands[0] : new_unary(OP_NOT, test);
    choice->body = body;
    choice->otherwise = NULL;
}

/* 'if (x <= best) continue; best = x;'. In this block a jump of kind 'skip' only leaves out the rest of it.
 */
static void invert_skips(Stmt *block, StmtKind skip)
{
    for (int i = block->children.count - 1; i >= 0; i--) {
        Stmt *choice = block->children.items[i];
        const Stmt *only = choice->kind == STMT_IF && choice->body->children.count == 1
                               ? choice->body->children.items[0]
                               : NULL;
        if (!only || only->kind != skip || only->value)
            continue;
        Stmt *rest = new_block();
        if (choice->otherwise)
            list_extend(&rest->children, &choice->otherwise->children);
        for (int later = i + 1; later < block->children.count; later++)
            append_stmt(rest, block->children.items[later]);
        if (!changes_test(rest, choice->condition) || can_be_entered(rest))
            continue;
        invert(choice, rest);
        block->children.count = i + 1;
    }
}

static bool is_empty(const Stmt *block)
{
    FOR_EACH (const Stmt, child, block->children)
        if (!is_empty(child))
            return false;
    return block->kind == STMT_BLOCK;
}

static Stmt *block_of(Expr *value)
{
    Stmt *block = new_block();
    if (has_side_effects(value))
        append_stmt(block, new_evaluate(value));
    return block;
}

/* 'x > best && (best = x);', 'x > best ? best = x : 0;' and 'if (x <= best) ; else best = x;' */
static void make_plain_if(Stmt *statement)
{
    const Expr *value = statement->kind == STMT_EXPRESSION ? without_conversions(statement->value) : NULL;
    const bool branches =
        value && (value->kind == EXPR_CONDITIONAL ||
                  (value->kind == EXPR_BINARY && (value->op == OP_AND || value->op == OP_OR)));
    if (branches && changes_test(statement, value->operands[0])) {
        Stmt *choice = new_if(value->operands[0], block_of(without_conversions(value->operands[1])));
        if (value->kind == EXPR_CONDITIONAL)
            choice->otherwise = block_of(without_conversions(value->operands[2]));
        else if (value->op == OP_OR)
            invert(choice, choice->body);
        *statement = *choice;
    }
    if (statement->kind == STMT_IF && statement->otherwise && is_empty(statement->body) &&
        changes_test(statement->otherwise, statement->condition))
        invert(statement, statement->otherwise);
}

/* 'if (x < bound) { bound = x; ... }' or its like. */
typedef struct {
    Expr *bound, *candidate;
    bool is_lower;
} Widening;

static bool read_widening(const Stmt *choice, Widening *widening)
{
    const Expr *test = choice->kind == STMT_IF ? choice->condition : NULL;
    if (!test || test->kind != EXPR_BINARY || (test->op != OP_LESS && test->op != OP_GREATER) ||
        has_side_effects(test))
        return false;
    FOR_EACH (const Stmt, statement, choice->body->children) {
        const Expr *store = statement->kind == STMT_EXPRESSION ? statement->value : NULL;
        for (int side = 0; side < 2 && store && store->kind == EXPR_ASSIGN; side++)
            if (same_expr(store->operands[0], test->operands[side]) &&
                same_expr(store->operands[1], test->operands[!side])) {
                *widening = (Widening){test->operands[side], test->operands[!side],
                                       (test->op == OP_LESS) == (side == 1)};
                return true;
            }
    }
    return false;
}

/* Whether the loop finds it there, and has one statement that changes it. */
static bool is_outer_bound(const Expr *bound, const Stmt *loop)
{
    const Variable *variable = variable_of(bound);
    const Nodes nodes = nodes_of_stmt(loop);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_DECLARE && statement->variable == variable)
            return false;
    int stores = 0;
    FOR_EACH (const Expr, node, nodes.expressions)
        stores += (node->kind == EXPR_ASSIGN || node->kind == EXPR_UPDATE) &&
                  mentions_expr(bound, node->operands[0]);
    return variable && variable->storage == STORAGE_AUTOMATIC && stores == 1;
}

/* 'if (x < low) low = x; else if (x > high) high = x;'. While low <= high, which both keep, the tests exclude
   each other, and the 'else' can go. Any other store to them makes them no reductions. */
static void separate_bounds(Stmt *first, Stmt *marked_loop)
{
    Stmt *second = first->otherwise && first->otherwise->children.count == 1
                       ? first->otherwise->children.items[0]
                       : NULL;
    Widening one, other;
    if (!second || second->otherwise || !read_widening(first, &one) || !read_widening(second, &other) ||
        one.is_lower == other.is_lower || !same_expr(one.candidate, other.candidate) ||
        changes_test(first->body, second->condition) || !is_outer_bound(one.bound, marked_loop) ||
        !is_outer_bound(other.bound, marked_loop))
        return;
    Expr *low = copy_expr(one.is_lower ? one.bound : other.bound, NULL);
    Expr *high = copy_expr(one.is_lower ? other.bound : one.bound, NULL);
    Stmt *check = new_if(new_unary(OP_NOT, new_binary(OP_LESS_EQUAL, low, high)), new_block());
    check->name = format("'%s' starts above '%s', so that the 'else' between their tests matters",
                         describe_expr(low), describe_expr(high));
    list_append(&marked_loop->children, check);
    Stmt *both = new_block();
    first->otherwise = NULL;
    append_stmt(both, arena_copy(first, sizeof *first));
    append_stmt(both, second);
    *first = *both;
}

void straighten_tests(Function *function, Stmt *marked_loop)
{
    if (function->result->kind == TYPE_VOID)
        invert_skips(function->body, STMT_RETURN);
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (Stmt, statement, nodes.statements) {
        if (is_loop(statement))
            invert_skips(statement->body, STMT_CONTINUE);
        make_plain_if(statement);
        if (statement->kind == STMT_IF && list_contains(&nodes.statements, marked_loop))
            separate_bounds(statement, marked_loop);
    }
}
