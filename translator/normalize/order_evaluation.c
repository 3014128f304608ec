/* gcc on x86-64 evaluates a call's arguments from right to left, and other operands from left to right.
   The exceptions that matter are in swaps_operands and assignment_steps. */
#include "normalize/order_evaluation.h"

#include "ir/build.h"
#include "ir/library.h"
#include "ir/uses.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/effort.h"

/* Rewriting. A slot is the address of an operand in its parent. */

/* Adds the slots of the values that an lvalue's address is computed from. */
static void add_address_slots(List *slots, Expr *lvalue);

/* Adds the slot, or for an address those of its parts, so that subscripts stay subscripts. */
static void add_value_slots(List *slots, Expr **slot)
{
    Expr *expr = *slot;
    if (expr->kind == EXPR_OFFSET) {
        add_value_slots(slots, &expr->operands[0]);
        list_append(slots, &expr->operands[1]);
    } else if ((expr->kind == EXPR_DECAY || expr->kind == EXPR_ADDRESS) && is_lvalue(expr->operands[0])) {
        add_address_slots(slots, expr->operands[0]);
    } else {
        list_append(slots, slot);
    }
}

static void add_address_slots(List *slots, Expr *lvalue)
{
    if (lvalue->kind == EXPR_MEMBER || lvalue->kind == EXPR_PART)
        add_address_slots(slots, lvalue->operands[0]);
    else if (lvalue->kind == EXPR_DEREFERENCE)
        add_value_slots(slots, &lvalue->operands[0]);
}

static void add_argument_slots(List *slots, Expr *call)
{
    for (int i = call->operand_count - 1; i >= 0; i--) {
        /* The printers look for 'stdout' by its name. */
        if (stream_number(call->operands[i]))
            continue;
        /* A struct is copied when the call is made. */
        if (call->operands[i]->type->kind == TYPE_RECORD && is_lvalue(call->operands[i]))
            add_address_slots(slots, call->operands[i]);
        else
            add_value_slots(slots, &call->operands[i]);
    }
}

static bool is_negation(const Expr *expr)
{
    return expr->kind == EXPR_UNARY && expr->op == OP_NEGATE;
}

/* gcc turns '-a + b' into 'b - a', and puts a plain variable last where the operator allows it. */
static bool swaps_operands(const Expr *binary)
{
    const Expr *left = binary->operands[0], *right = binary->operands[1];
    const Operator op = binary->op;
    if (op == OP_ADD && is_negation(left) && !is_negation(right))
        return true;
    while (left->kind == EXPR_CONVERT && is_integer(left->type) && is_integer(left->operands[0]->type) &&
           left->type->size == left->operands[0]->type->size)
        left = left->operands[0];
    const bool commutes = op == OP_ADD || op == OP_MULTIPLY || op == OP_BIT_AND || op == OP_BIT_OR ||
                          op == OP_BIT_XOR || is_comparison(op);
    return commutes && left->kind == EXPR_VARIABLE && !(op == OP_ADD && is_negation(right));
}

/* One thing that an expression evaluates. */
typedef struct {
    Expr **slot; /* NULL for a last step that cannot move */
    List touches;
} Step;

static void add_steps(List *steps, const List *slots, Aliasing *aliasing)
{
    for (int i = 0; i < slots->count; i++) {
        Expr **slot = slots->items[i];
        const Step step = {slot, touches_of(aliasing, *slot, NULL)};
        list_append(steps, arena_copy(&step, sizeof step));
    }
}

static void add_last_step(List *steps, List touches)
{
    const Step step = {NULL, touches};
    list_append(steps, arena_copy(&step, sizeof step));
}

/* gcc evaluates the right side first, all but its last step: a call or a load comes after the address. */
static List assignment_steps(Expr *assignment, Aliasing *aliasing)
{
    Expr *value = assignment->operands[1];
    List address = {0}, steps = {0}, slots = {0};
    add_address_slots(&address, assignment->operands[0]);
    add_steps(&steps, &address, aliasing);
    const List value_touches = touches_of(aliasing, value, NULL);
    bool meets_value = false;
    FOR_EACH (const Step, step, steps)
        meets_value |= any_may_meet(aliasing, &step->touches, &value_touches);
    if (!meets_value)
        return steps;

    if (value->kind == EXPR_CALL)
        add_argument_slots(&slots, value);
    else if (is_lvalue(value))
        add_address_slots(&slots, value);
    else
        list_append(&slots, &assignment->operands[1]);
    list_extend(&slots, &address);
    steps = (List){0};
    add_steps(&steps, &slots, aliasing);
    if (value->kind == EXPR_CALL || is_lvalue(value))
        add_last_step(&steps, value_touches);
    return steps;
}

static bool writes(const List *touches)
{
    return writes_among(touches).count > 0;
}

/* A right side with effects comes before anything on the left. Any other comes after. */
static List update_steps(Expr *update, Aliasing *aliasing)
{
    const List value_touches = touches_of(aliasing, update->operands[1], NULL);
    List slots = {0}, steps = {0};
    if (writes(&value_touches))
        list_append(&slots, &update->operands[1]);
    add_address_slots(&slots, update->operands[0]);
    add_steps(&steps, &slots, aliasing);
    const List target_touches = touches_of(aliasing, update->operands[0], NULL);
    add_last_step(&steps, writes(&value_touches) ? reads_among(&target_touches) : value_touches);
    return steps;
}

/* What C leaves unordered in this node, in gcc's order. */
static List steps_of(Expr *expr, Aliasing *aliasing)
{
    if (expr->kind == EXPR_ASSIGN)
        return assignment_steps(expr, aliasing);
    if (expr->kind == EXPR_UPDATE)
        return update_steps(expr, aliasing);
    List slots = {0}, steps = {0};
    if (expr->kind == EXPR_CALL) {
        add_argument_slots(&slots, expr);
    } else if (expr->kind == EXPR_OFFSET) {
        add_value_slots(&slots, &expr);
    } else if (expr->kind == EXPR_DIFFERENCE ||
               (expr->kind == EXPR_BINARY && expr->op != OP_AND && expr->op != OP_OR)) {
        const bool swaps = expr->kind == EXPR_BINARY && swaps_operands(expr);
        list_append(&slots, &expr->operands[swaps]);
        list_append(&slots, &expr->operands[!swaps]);
    }
    add_steps(&steps, &slots, aliasing);
    return steps;
}

/* Moves each step that meets a later one into a temporary. What stays in place comes after all of them. */
static Stmt *hoist_steps(const List *steps, const Aliasing *aliasing)
{
    Stmt *block = new_block();
    for (int i = 0; i < steps->count; i++) {
        const Step *step = steps->items[i];
        bool meets_later = false;
        for (int later = i + 1; later < steps->count; later++)
            meets_later |=
                any_may_meet(aliasing, &step->touches, &((const Step *)steps->items[later])->touches);
        if (!meets_later || !step->slot)
            continue;
        Expr *value = *step->slot;
        Variable *temporary = new_variable("operand", value->type);
        temporary->location = value->location;
        append_stmt(block, new_declare(temporary, value));
        *step->slot = new_reference(temporary);
        (*step->slot)->location = value->location;
    }
    return block;
}

static void order_stmt(Stmt *statement, Aliasing *aliasing);

static void order_expr(Expr *expr, Aliasing *aliasing)
{
    /* Without effort left, the loop is about to be refused. */
    if (!expr || effort_left() == EFFORT_SPENT)
        return;
    const List touches = touches_of(aliasing, expr, NULL);
    if (!writes(&touches))
        return;
    const List steps = steps_of(expr, aliasing);
    Stmt *temporaries = hoist_steps(&steps, aliasing);
    if (expr->kind == EXPR_BLOCK)
        order_stmt(expr->statements, aliasing);
    for (int i = 0; i < expr->operand_count; i++)
        order_expr(expr->operands[i], aliasing);
    if (temporaries->children.count == 0)
        return;

    order_stmt(temporaries, aliasing);
    Expr *inner = arena_copy(expr, sizeof *expr);
    const bool has_value = expr->type->kind != TYPE_VOID;
    if (!has_value)
        append_stmt(temporaries, new_evaluate(inner));
    *expr = *new_expr(EXPR_BLOCK, inner->type, has_value, inner);
    expr->statements = temporaries;
    expr->location = inner->location;
    expr->span = inner->span;
}

static void order_stmt(Stmt *statement, Aliasing *aliasing)
{
    if (!statement)
        return;
    FOR_EACH (Stmt, child, statement->children)
        order_stmt(child, aliasing);
    order_expr(statement->length, aliasing);
    order_expr(statement->value, aliasing);
    order_expr(statement->condition, aliasing);
    order_expr(statement->step, aliasing);
    order_stmt(statement->body, aliasing);
    order_stmt(statement->otherwise, aliasing);
}

void order_evaluation(Function *function)
{
    Aliasing aliasing = {0};
    order_stmt(function->body, &aliasing);
}
