/* Finds the part of an iteration that works out its share of a scan. That part runs ahead of the rest, and
   more than once, so it must not need the running values, nor change what it finds the next time. */
#include "analysis/plan/planner.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"

typedef struct {
    Plan *plan;
    const Syntax *syntax;
    List kept;         /* of Access */
    List variables;    /* of Variable: those that kept code names */
    List statements;   /* of Stmt: those that are kept whole, or for their headers */
    bool has_obstacle; /* kept code uses a running value, or jumps in a way that is not followed */
} Slice;

/* Of Access, with those of the functions that it calls. */
static List accesses_in(const Nest *nest, const Expr *expr)
{
    const Nodes nodes = expr ? nodes_of_expr(expr) : (Nodes){0};
    List found = {0};
    FOR_EACH (const Expr, node, nodes.expressions) {
        const bool is_followed = node->kind == EXPR_CALL && node->function->body;
        const Interval call = is_followed ? interval_of(nest, node->function->body) : (Interval){0};
        FOR_EACH (const Access, access, nest->accesses)
            if (access->node == node || access->pointer == node || is_within(access->time, call))
                list_add_unique(&found, access);
    }
    return found;
}

static const Scan *scan_updated_by(const Plan *plan, const Access *access)
{
    FOR_EACH (const Scan, scan, plan->scans)
        if (list_contains(&scan->updates, access))
            return scan;
    return NULL;
}

/* Whether kept code may read what this writes. */
static bool is_needed(const Slice *slice, const Access *write)
{
    const Group *group = map_get(&slice->plan->group_of, write);
    if (!write->is_write || (group && group->is_running))
        return false;
    const bool is_shared = group && !group->cell_type && group->use == USE_SHARED;
    FOR_EACH (const Access, read, slice->kept) {
        const bool may_follow = !is_shared || read->time > write->time || read->level->depth > 1;
        if (!read->is_write && read->object == write->object && may_follow &&
            map_get(&slice->plan->group_of, read) == group)
            return true;
    }
    return false;
}

/* 'update' is the expression itself if nothing of it is kept but that write's share of the scan. */
static void keep(Slice *slice, const Expr *expr, const Access *update)
{
    const List accesses = accesses_in(slice->plan->nest, expr);
    FOR_EACH (const Access, access, accesses) {
        const Scan *scan = scan_updated_by(slice->plan, access);
        if (scan && access != update)
            slice->has_obstacle |= scan->store || !map_get(&slice->syntax->is_discarded, access->cause);
        if (!scan)
            list_add_unique(&slice->kept, access);
    }
    const Nodes nodes = expr ? nodes_of_expr(expr) : (Nodes){0};
    FOR_EACH (const Expr, node, nodes.expressions)
        if (node->kind == EXPR_VARIABLE)
            list_add_unique(&slice->variables, node->variable);
}

static bool always_evaluates(const Expr *expr, const Expr *part)
{
    const bool branches = expr->kind == EXPR_CONDITIONAL || expr->op == OP_AND || expr->op == OP_OR;
    for (int i = 0; i < expr->operand_count && expr->kind != EXPR_BLOCK && (i == 0 || !branches); i++)
        if (expr->operands[i] && always_evaluates(expr->operands[i], part))
            return true;
    return expr == part;
}

/* Whether all of the expression must be kept. If not, 'update' is the one in it that must, or NULL. */
static bool is_all_needed(const Slice *slice, const Expr *expr, const Access **update)
{
    *update = NULL;
    const List accesses = accesses_in(slice->plan->nest, expr);
    FOR_EACH (const Access, access, accesses) {
        if (is_needed(slice, access))
            return true;
        if (!scan_updated_by(slice->plan, access))
            continue;
        if (*update || !always_evaluates(expr, access->cause))
            return true;
        *update = access;
    }
    return false;
}

static bool visit(Slice *slice, const Stmt *statement, bool is_loop_kept);

static bool visit_simple(Slice *slice, const Stmt *statement)
{
    const Access *update = NULL;
    if (list_contains(&slice->statements, statement) ||
        list_contains(&slice->variables, statement->variable) ||
        is_all_needed(slice, statement->value, &update)) {
        keep(slice, statement->value, NULL);
        list_add_unique(&slice->statements, statement);
        return true;
    }
    if (update)
        keep(slice, update->cause, update);
    const Cut cut = {statement, update};
    list_append(&slice->plan->cuts, arena_copy(&cut, sizeof cut));
    return update != NULL;
}

static bool visit_compound(Slice *slice, const Stmt *statement, bool is_loop_kept)
{
    bool is_kept = list_contains(&slice->statements, statement);
    if (is_loop(statement))
        is_loop_kept = is_kept;
    FOR_EACH (const Stmt, child, statement->children) {
        if (is_kept && statement->kind == STMT_FOR)
            list_add_unique(&slice->statements, child);
        is_kept |= visit(slice, child, is_loop_kept);
    }
    is_kept |= visit(slice, statement->body, is_loop_kept);
    is_kept |= visit(slice, statement->otherwise, is_loop_kept);
    const Access *update = NULL;
    is_kept |= is_all_needed(slice, statement->condition, &update) || update;
    is_kept |= is_all_needed(slice, statement->step, &update) || update;
    if (is_kept) {
        keep(slice, statement->condition, NULL);
        keep(slice, statement->step, NULL);
        list_add_unique(&slice->statements, statement);
    } else {
        const Cut cut = {statement, NULL};
        list_append(&slice->plan->cuts, arena_copy(&cut, sizeof cut));
    }
    return is_kept;
}

/* Returns whether any of the statement is kept. */
static bool visit(Slice *slice, const Stmt *statement, bool is_loop_kept)
{
    if (!statement)
        return false;
    if (statement->kind == STMT_BREAK || statement->kind == STMT_CONTINUE)
        return is_loop_kept;
    if (statement->kind == STMT_EXPRESSION || statement->kind == STMT_DECLARE)
        return visit_simple(slice, statement);
    slice->has_obstacle |= statement->kind != STMT_BLOCK && statement->kind != STMT_IF && !is_loop(statement);
    return visit_compound(slice, statement, is_loop_kept);
}

/* Whether the loop's own text touches one element of it in each iteration, so that a variable can stand in.
 */
static bool has_one_element(const Plan *plan, const Group *group)
{
    const Nodes nodes = nodes_of_stmt(plan->nest->code.root);
    const Access *first = group->accesses.items[0];
    FOR_EACH (const Access, access, group->accesses)
        if (!list_contains(&nodes.expressions, access->node) || has_side_effects(access->node) ||
            access->is_partial || access->is_ambiguous || access->type != first->type ||
            access->level != root_level(plan) || access->via != first->via ||
            !are_equal(access->offset, first->offset))
            return false;
    return true;
}

static bool may_run_ahead(Plan *plan, const Access *access)
{
    const Group *group = map_get(&plan->group_of, access);
    FOR_EACH (const Scan, scan, plan->scans)
        if (scan->group == group)
            return list_contains(&scan->own, access);
    if (!group || group->use == USE_PRIVATE || group->use == USE_SCRATCH)
        return true;
    if (group->use != USE_SHARED)
        return false;
    if (!access->is_write || !find_exposed_read(&group->accesses, root_level(plan), NULL))
        return true;
    list_add_unique(&plan->updated_in_place, group);
    return has_one_element(plan, group);
}

static int size_of(const Slice *slice)
{
    return slice->kept.count + slice->variables.count + slice->statements.count;
}

bool find_slice(Plan *plan, const Syntax *syntax)
{
    Slice slice = {.plan = plan, .syntax = syntax};
    for (int known = -1; known < size_of(&slice);) {
        known = size_of(&slice);
        plan->cuts = (List){0};
        FOR_EACH (const Stmt, statement, plan->nest->code.root->body->children)
            (void)visit(&slice, statement, true);
    }
    FOR_EACH (const Access, access, slice.kept)
        if (!may_run_ahead(plan, access))
            return false;
    return !slice.has_obstacle && step_only_counts(plan, root_level(plan)) &&
           !has_side_effects(plan->nest->code.root->condition);
}
