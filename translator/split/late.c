/* The part of an iteration that the host runs behind the rest, in order.

   It starts as the blamed statements, and takes in each statement that may touch what it writes, or write
   what it reads. What a late statement is sure to evaluate, and does not depend on the late part, is handed
   on: the parallel loop works it out, and leaves it in an array. So are the variables that the parallel loop
   changes. */
#include "ir/build.h"
#include "ir/walk.h"
#include "split/parts.h"
#include "support/arena.h"

enum {
    CHEAP_COST = 2
};

typedef struct {
    Division *division;
    Loop *loop;
    List writes, reads; /* of Touch: by the late part itself */
} Planner;

bool is_in_late_part(const Division *division, const Stmt *statement)
{
    for (; statement; statement = map_get(&division->loop->parent_of, statement))
        if (map_get(&division->is_late, statement))
            return true;
    return false;
}

static bool is_skip(const Loop *loop, const Stmt *statement)
{
    return statement->kind == STMT_CONTINUE && target_of(loop, statement) == loop->loop;
}

bool leads_to_late_part(const Division *division, const Stmt *statement)
{
    const Loop *loop = division->loop;
    bool has_skip = false;
    FOR_EACH (const Stmt, other, loop->statements) {
        const bool is_late = map_get(&division->is_late, other) != NULL;
        if (is_late && (has_skip || is_inside_of(loop, other, statement)))
            return true;
        has_skip |= is_skip(loop, other) && is_inside_of(loop, other, statement);
    }
    return false;
}

/* Whether the late part may as well work it out: it needs only counters and what is fixed, and is cheap or
 * could be a subscript. */
static bool is_at_hand(Planner *planner, const Expr *expr)
{
    Loop *loop = planner->loop;
    const List touches = touches_of(&loop->aliasing, expr, &planner->division->is_drawn);
    FOR_EACH (const Touch, touch, touches) {
        List alone = {0};
        list_append(&alone, touch);
        if (touch->kind != PLACE_VARIABLE || touch->variable->type->kind == TYPE_ARRAY ||
            (!counter_for(loop, touch->variable) && any_may_meet(&loop->aliasing, &alone, &loop->writes)))
            return false;
    }
    const Nodes nodes = nodes_of_expr(expr);
    FOR_EACH (const Expr, node, nodes.expressions)
        if (node->kind == EXPR_CALL || !is_integer(node->type))
            return cost_of_expr(expr, &planner->division->is_drawn) <= CHEAP_COST;
    return true;
}

static bool can_be_handed_on(Planner *planner, const Expr *expr)
{
    const Nodes nodes = nodes_of_expr(expr);
    FOR_EACH (const Expr, node, nodes.expressions)
        if (node->kind == EXPR_UNSUPPORTED)
            return false;
    /* gcc may fuse a product with the sum that takes it. */
    if (expr->op == OP_MULTIPLY && !is_integer(expr->type) && planner->loop->unit->may_fuse)
        return false;
    const List touches = touches_of(&planner->loop->aliasing, expr, &planner->division->is_drawn);
    const bool is_value = is_arithmetic(expr->type) || (is_lvalue(expr) && expr->type->kind != TYPE_ARRAY &&
                                                        expr->type->kind != TYPE_UNSUPPORTED);
    return expr->span.end > 0 && is_value && writes_among(&touches).count == 0 &&
           !any_may_meet(&planner->loop->aliasing, &touches, &planner->writes);
}

/* Whether the operand is a place, and not a value. */
static bool is_place(const Expr *expr, int position)
{
    return position == 0 &&
           (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE || expr->kind == EXPR_ADDRESS ||
            expr->kind == EXPR_DECAY || expr->kind == EXPR_MEMBER || expr->kind == EXPR_PART ||
            (expr->kind == EXPR_UNSUPPORTED && expr->operand_count > 1));
}

/* 'is_sure' says that the statement evaluates the expression whenever it is reached. */
static void find_values(Planner *planner, const Expr *expr, bool is_value, bool is_sure, List *values)
{
    if (!expr || map_get(&planner->division->is_drawn, expr) || (is_value && is_at_hand(planner, expr)))
        return;
    const bool is_variable = expr->kind == EXPR_VARIABLE ||
                             (expr->kind == EXPR_MEMBER && variable_of(expr) && !expr->field->bit_width);
    if (is_value && (is_sure || is_variable) && can_be_handed_on(planner, expr)) {
        list_append(values, expr);
        return;
    }
    const bool branches = expr->kind == EXPR_CONDITIONAL || expr->op == OP_AND || expr->op == OP_OR;
    for (int i = 0; i < expr->operand_count && expr->kind != EXPR_BLOCK; i++)
        find_values(planner, expr->operands[i], !is_place(expr, i), is_sure && (i == 0 || !branches), values);
}

static void hand_on(Planner *planner, const Stmt *late, List *reads)
{
    Division *division = planner->division;
    List *values = NEW(List);
    FOR_EACH (const Stmt, statement, planner->loop->statements) {
        if (!is_inside_of(planner->loop, statement, late))
            continue;
        const List head = head_of(statement);
        FOR_EACH (const Expr, expr, head)
            find_values(planner, expr, statement->kind != STMT_EXPRESSION,
                        statement == late && !is_loop(late), values);
        FOR_EACH (const Expr, value, *values)
            map_put(&division->is_handed_on, value, late);
        const List touches = touches_of_head(planner->loop, statement, &division->is_handed_on);
        const List own = reads_among(&touches);
        list_extend(reads, &own);
    }
    map_put(&division->handed_on, late, values);
}

static void survey(Planner *planner)
{
    Division *division = planner->division;
    Loop *loop = planner->loop;
    planner->writes = planner->reads = (List){0};
    division->handed_on = division->is_handed_on = (Map){0};
    FOR_EACH (const Expr, draw, division->draws)
        map_put(&division->is_handed_on, draw, draw);
    FOR_EACH (const Stmt, statement, loop->statements) {
        if (!is_in_late_part(division, statement))
            continue;
        const List touches = touches_of_head(loop, statement, &division->is_drawn);
        const List writes = writes_among(&touches);
        list_extend(&planner->writes, &writes);
        if (statement->kind == STMT_DECLARE &&
            is_in_late_part(division, map_get(&loop->parent_of, statement)))
            list_append(&planner->writes, touch_of_variable(statement->variable, true));
    }
    FOR_EACH (const Stmt, statement, loop->statements)
        if (map_get(&division->is_late, statement) &&
            !is_in_late_part(division, map_get(&loop->parent_of, statement)))
            hand_on(planner, statement, &planner->reads);
}

/* The parallel loop cannot tell the late part how an inner loop or a switch went, nor skip for it. A
   declaration that a GPU cannot have goes with its whole statement. */
static bool follows_late_control(const Planner *planner, const Stmt *statement)
{
    const Division *division = planner->division;
    if ((is_loop(statement) || statement->kind == STMT_SWITCH) && leads_to_late_part(division, statement))
        return true;
    FOR_EACH (const Stmt, other, planner->loop->statements) {
        if (!is_in_late_part(division, other))
            continue;
        if (is_skip(planner->loop, other) && other->span.end <= statement->span.begin)
            return true;
        if (other->kind == STMT_DECLARE && statement->kind == STMT_DECLARE &&
            other->span.begin == statement->span.begin &&
            (!is_scalar(other->variable->type) || !other->value))
            return true;
    }
    return false;
}

static bool must_be_late(Planner *planner, const Stmt *statement)
{
    const Aliasing *aliasing = &planner->loop->aliasing;
    const List touches = touches_of_head(planner->loop, statement, &planner->division->is_drawn);
    return any_may_meet(aliasing, &touches, &planner->writes) ||
           any_may_meet(aliasing, &touches, &planner->reads) || follows_late_control(planner, statement);
}

static bool is_blamed(const Stmt *statement, const List *blamed)
{
    const List head = head_of(statement);
    FOR_EACH (const Expr, expr, head) {
        const Nodes nodes = nodes_of_expr(expr);
        FOR_EACH (const Expr, node, nodes.expressions)
            if (list_contains(blamed, node) || node->type->kind == TYPE_UNSUPPORTED)
                return true;
    }
    return statement->kind == STMT_DECLARE && statement->variable->type->kind == TYPE_UNSUPPORTED;
}

/* The early part of later iterations comes first. */
static bool meets_early_part(Planner *planner)
{
    const Division *division = planner->division;
    FOR_EACH (const Stmt, statement, planner->loop->statements)
        if (map_get(&division->early.is_kept, statement) && is_in_late_part(division, statement))
            return true;
    List early = list_copy(&division->early.needs);
    list_extend(&early, &division->state);
    if (any_may_meet(&planner->loop->aliasing, &early, &planner->writes))
        return true;
    FOR_EACH (const Variable, variable, division->copied)
        list_append(&early, touch_of_variable(variable, true));
    return any_may_meet(&planner->loop->aliasing, &early, &planner->reads);
}

bool plan_late_part(Division *division, const List *blamed)
{
    Planner planner = {.division = division, .loop = division->loop};
    FOR_EACH (const Stmt, statement, planner.loop->statements)
        if (is_blamed(statement, blamed))
            map_put(&division->is_late, statement, statement);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        survey(&planner);
        FOR_EACH (const Stmt, statement, planner.loop->statements)
            if (!is_in_late_part(division, statement) && must_be_late(&planner, statement)) {
                map_put(&division->is_late, statement, statement);
                has_grown = true;
            }
    }
    return !meets_early_part(&planner);
}
