/* The part of an iteration that the host runs ahead of the rest, in order.

   It is the loop's header, the draws, and the slice that those and the blamed variables depend on. A draw is
   an expression with an effect that must keep its order, such as a call of rand: only the host makes it, and
   the parallel loop gets its value. The slice is run by both. The parallel loop starts each iteration with a
   copy of the variables that the slice changes, so the slice may change nothing else. */
#include "ir/build.h"
#include "ir/walk.h"
#include "normalize/order_evaluation.h"
#include "split/parts.h"
#include "support/arena.h"

static bool is_own_place(const Loop *loop, const Touch *touch)
{
    return touch->kind == PLACE_VARIABLE && map_get(&loop->is_own, touch->variable);
}

/* Of Touch: what the call itself does, without its arguments. */
static List touches_of_call(Loop *loop, const Expr *call)
{
    Map arguments = {0};
    for (int i = 0; i < call->operand_count; i++)
        map_put(&arguments, call->operands[i], call);
    return touches_of(&loop->aliasing, call, &arguments);
}

static bool touches_state(Division *division, const Expr *expr)
{
    const Nodes nodes = nodes_of_expr(expr);
    FOR_EACH (const Expr, node, nodes.expressions) {
        const List touches = node->kind == EXPR_CALL ? touches_of_call(division->loop, node) : (List){0};
        if (any_may_meet(&division->loop->aliasing, &touches, &division->state))
            return true;
    }
    return false;
}

static void add_state(Division *division, const List *touches)
{
    FOR_EACH (const Touch, touch, *touches)
        if (touch->writes && (touch->is_in_call || touch->kind != PLACE_VARIABLE))
            list_append(&division->state, touch);
}

/* An operator that may skip its operands is drawn whole. */
static void find_draws(Division *division, const Expr *expr, List *draws)
{
    if (!expr || !touches_state(division, expr))
        return;
    const bool branches =
        expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_BLOCK || expr->op == OP_AND || expr->op == OP_OR;
    const List own = expr->kind == EXPR_CALL ? touches_of_call(division->loop, expr) : (List){0};
    if (branches || any_may_meet(&division->loop->aliasing, &own, &division->state))
        list_append(draws, expr);
    else
        for (int i = 0; i < expr->operand_count; i++)
            find_draws(division, expr->operands[i], draws);
}

/* Whether it can be worked out before the rest of its statement. */
static bool can_be_drawn(Division *division, const Stmt *statement, const Expr *draw)
{
    Loop *loop = division->loop;
    const List touches = touches_of(&loop->aliasing, draw, NULL);
    FOR_EACH (const Touch, touch, touches)
        if (touch->writes && is_own_place(loop, touch))
            return false;
    const List head = head_of(statement);
    FOR_EACH (const Expr, expr, head) {
        const Nodes nodes = nodes_of_expr(expr);
        /* A store that holds the draw comes after it. */
        FOR_EACH (const Expr, node, nodes.expressions) {
            const Nodes inner = node->kind == EXPR_COMMA ? nodes_of_expr(node->operands[1]) : (Nodes){0};
            const List before = inner.expressions.count > 0
                                    ? touches_of(&loop->aliasing, node->operands[0], &division->is_drawn)
                                    : (List){0};
            if (list_contains(&inner.expressions, draw) && any_may_meet(&loop->aliasing, &before, &touches))
                return false;
        }
    }
    return draw->span.end > 0 && draw->type->kind != TYPE_UNSUPPORTED && !statement->length;
}

/* Returns whether any is new. */
static bool add_draws(Division *division, const Stmt *statement)
{
    List draws = {0};
    const List head = head_of(statement);
    FOR_EACH (const Expr, expr, head)
        find_draws(division, expr, &draws);
    bool has_grown = false;
    FOR_EACH (const Expr, draw, draws) {
        if (!list_add_unique(&division->draws, draw))
            continue;
        map_put(&division->is_drawn, draw, statement);
        const List touches = touches_of(&division->loop->aliasing, draw, NULL);
        const List writes = writes_among(&touches), reads = reads_among(&touches);
        list_extend(&division->state, &writes);
        list_extend(&division->early.needs, &reads);
        if (is_loop(statement))
            keep_statement(&division->early, statement);
        reach_statement(&division->early, statement);
        has_grown = true;
    }
    return has_grown;
}

/* What the calls of a kept statement write must not be written twice. */
static bool draw_kept_calls(Division *division)
{
    const int before = division->state.count;
    FOR_EACH (const Stmt, statement, division->loop->statements) {
        const List touches = map_get(&division->early.is_kept, statement)
                                 ? touches_of_head(division->loop, statement, &division->is_drawn)
                                 : (List){0};
        FOR_EACH (const Touch, touch, touches)
            if (touch->writes && !is_own_place(division->loop, touch) &&
                (touch->is_in_call || touch->kind > PLACE_POINTEE) &&
                !any_may_meet(&division->loop->aliasing, &touches, &division->state))
                list_append(&division->state, touch);
    }
    return division->state.count > before;
}

static bool copy_variables(Division *division, const List *touches)
{
    Loop *loop = division->loop;
    FOR_EACH (const Touch, touch, *touches) {
        if (!touch->writes || is_own_place(loop, touch) || list_contains(&division->state, touch))
            continue;
        if (!can_be_shadowed(loop, touch))
            return false;
        if (!counter_for(loop, touch->variable))
            list_add_unique(&division->copied, touch->variable);
    }
    return true;
}

static bool is_sound(Division *division, const List *header)
{
    Loop *loop = division->loop;
    FOR_EACH (const Expr, draw, division->draws)
        if (!can_be_drawn(division, map_get(&division->is_drawn, draw), draw))
            return false;
    FOR_EACH (const Stmt, statement, loop->statements) {
        const List touches = touches_of_head(loop, statement, &division->is_drawn);
        if (any_may_meet(&loop->aliasing, &touches, &division->state) ||
            (map_get(&division->early.is_kept, statement) && !copy_variables(division, &touches)))
            return false;
    }
    return copy_variables(division, header);
}

bool plan_early_part(Division *division, const List *blamed)
{
    Loop *loop = division->loop;
    const List header = touches_of_head(loop, loop->loop, NULL);
    division->early = (Slice){.loop = loop, .left_out = &division->is_drawn, .needs = reads_among(&header)};
    add_state(division, &header);
    FOR_EACH (const Touch, touch, header)
        if (touch->writes && touch->kind == PLACE_VARIABLE)
            list_append(&division->early.needs, touch_of_variable(touch->variable, false));
    FOR_EACH (const Expr, node, *blamed) {
        const List touches = node->kind == EXPR_CALL ? touches_of_call(loop, node) : (List){0};
        const List writes = writes_among(&touches);
        if (node->kind == EXPR_CALL ? writes.count == 0 : !is_lvalue(node) || !variable_of(node))
            return false;
        list_extend(&division->state, &writes);
        if (node->kind != EXPR_CALL)
            list_append(&division->early.needs, touch_of_variable(variable_of(node), false));
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Stmt, statement, loop->statements)
            has_grown |= add_draws(division, statement);
        /* The slice leaves out the draws, so it waits until they are all known. */
        has_grown = has_grown || close_slice(&division->early) || draw_kept_calls(division);
    }
    return is_sound(division, &header);
}

static void collect_draws(const Expr *copy, const Map *originals, List *draws);

static void collect_draws_of_steps(const Stmt *steps, const Map *originals, List *draws)
{
    FOR_EACH (const Stmt, step, steps->children)
        collect_draws(step->value, originals, draws);
}

static void collect_draws(const Expr *copy, const Map *originals, List *draws)
{
    if (!copy)
        return;
    if (map_get(originals, copy)) {
        list_append(draws, map_get(originals, copy));
        return;
    }
    if (copy->kind == EXPR_BLOCK)
        collect_draws_of_steps(copy->statements, originals, draws);
    for (int i = 0; i < copy->operand_count; i++)
        collect_draws(copy->operands[i], originals, draws);
}

/* order_evaluation spells the order out, on a copy. */
List draws_in(const Division *division, const Expr *expr)
{
    Map copies = {0}, originals = {0};
    Function *holder = new_function("holder", void_type());
    holder->body = new_evaluate(copy_expr(expr, &copies));
    FOR_EACH (const Expr, draw, division->draws)
        if (map_get(&copies, draw))
            map_put(&originals, map_get(&copies, draw), draw);
    order_evaluation(holder);
    List draws = {0};
    collect_draws(holder->body->value, &originals, &draws);
    return draws;
}
