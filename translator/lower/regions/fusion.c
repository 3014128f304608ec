/* Fuses loops as text.

   The later loops take the first one's index, and their headers must then read alike. The bodies are put
   one after the other, at the depth asked for. Nothing here looks at dependences: the joint loop is
   analysed like any other, and is dropped unless it is parallel. */
#include "lower/regions/fusion.h"

#include "ir/build.h"
#include "ir/walk.h"

/* 'for (index = start; index < bound; step)', with any comparison. */
typedef struct {
    Variable *index;
    const Expr *start;
} Header;

static bool is_assigned_in(const Stmt *statement, const Variable *variable)
{
    const Nodes nodes = nodes_of_stmt(statement);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if ((expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE) &&
            variable_of(expr->operands[0]) == variable)
            return true;
    return false;
}

static bool read_header(const Stmt *loop, Header *header)
{
    const Stmt *first = loop && loop->children.count == 1 ? loop->children.items[0] : NULL;
    if (!first || !first->value || !loop->condition || !loop->step)
        return false;
    if (first->kind == STMT_DECLARE)
        *header = (Header){first->variable, first->value};
    else if (first->value->kind == EXPR_ASSIGN && first->value->operands[0]->kind == EXPR_VARIABLE)
        *header = (Header){first->value->operands[0]->variable, first->value->operands[1]};
    else
        return false;
    const Expr *step = loop->step;
    return step->kind == EXPR_UPDATE && variable_of(step->operands[0]) == header->index &&
           !has_side_effects(step->operands[1]) && !has_side_effects(header->start) &&
           !has_side_effects(loop->condition) && !header->index->is_addressed &&
           !is_assigned_in(loop->body, header->index);
}

static Stmt *only_loop_in(Stmt *statement)
{
    while (statement->kind == STMT_BLOCK && statement->children.count == 1)
        statement = statement->children.items[0];
    return statement->kind == STMT_FOR ? statement : NULL;
}

static bool share_an_array(const Stmt *first, const Stmt *second)
{
    Map is_named = {0};
    const Nodes here = nodes_of_stmt(first->body);
    const Nodes there = nodes_of_stmt(second->body);
    FOR_EACH (const Expr, expr, here.expressions)
        if (expr->kind == EXPR_VARIABLE && !is_arithmetic(expr->type))
            map_put(&is_named, expr->variable, expr);
    FOR_EACH (const Expr, expr, there.expressions)
        if (expr->kind == EXPR_VARIABLE && map_get(&is_named, expr->variable))
            return true;
    return false;
}

/* Loops over one array often name its length in two ways. Should the two differ, the joint loop is empty,
   and so leaves the work to the originals. */
static bool join_bounds(Stmt *into, const Stmt *from, Header header)
{
    Expr *test = into->condition;
    const Expr *other = from->condition;
    if (test->op != OP_LESS || other->op != OP_LESS || !same_expr(test->operands[0], other->operands[0]) ||
        variable_of(without_conversions(test->operands[0])) != header.index || !share_an_array(into, from))
        return false;
    Expr *bound = test->operands[1];
    Expr *are_same = new_binary(OP_EQUAL, copy_expr(bound, NULL), other->operands[1]);
    if (mentions_variable(are_same, header.index))
        return false;
    test->operands[1] =
        new_conditional(are_same, bound, new_convert(copy_expr(header.start, NULL), bound->type));
    return true;
}

/* 'continue' must end only its own loop's part of the iteration. */
static Stmt *self_contained(Stmt *body)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (const Stmt, statement, nodes.statements) {
        if (statement->kind != STMT_CONTINUE)
            continue;
        Stmt *once = new_stmt(STMT_DO, body->location);
        once->body = body;
        once->condition = new_integer(int_type(), 0);
        return once;
    }
    return body;
}

/* A 'break' or 'goto' that left one loop would leave the other too, and labels could clash. */
static bool only_runs_through(const Stmt *statement, bool is_enclosed)
{
    if (!statement)
        return true;
    if (statement->kind == STMT_GOTO || statement->kind == STMT_LABEL ||
        (statement->kind == STMT_BREAK && !is_enclosed))
        return false;
    is_enclosed |= is_loop(statement) || statement->kind == STMT_SWITCH;
    FOR_EACH (const Stmt, child, statement->children)
        if (!only_runs_through(child, is_enclosed))
            return false;
    return only_runs_through(statement->body, is_enclosed) &&
           only_runs_through(statement->otherwise, is_enclosed);
}

static bool is_wanted_afterwards(const Instance *instance, const Variable *index)
{
    FOR_EACH (const Output, output, instance->outputs)
        if (output->stand_in == index)
            return output->is_live;
    return false;
}

static void rename_variable(const Stmt *loop, const Variable *from, Variable *to)
{
    const Nodes nodes = nodes_of_stmt(loop);
    FOR_EACH (Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_VARIABLE && expr->variable == from)
            expr->variable = to;
}

/* 'loops' (of Stmt) has one for each instance. The first takes in the others. */
static bool fuse_level(const List *instances, const List *loops, int depth, bool is_outermost)
{
    Stmt *into = list_at(loops, 0);
    Header header;
    if (!read_header(into, &header))
        return false;
    const Expr *condition = copy_expr(into->condition, NULL);
    for (int i = 1; i < loops->count; i++) {
        const Stmt *from = loops->items[i];
        Header other;
        if (!read_header(from, &other) || other.index->type != header.index->type ||
            is_wanted_afterwards(instances->items[i], other.index))
            return false;
        rename_variable(from, other.index, header.index);
        if (!same_expr(header.start, other.start) || !same_expr(into->step, from->step))
            return false;
        if (!same_expr(condition, from->condition) && !(is_outermost && join_bounds(into, from, header)))
            return false;
    }

    List inner = {0};
    Stmt *body = new_block();
    FOR_EACH (const Stmt, loop, *loops) {
        if (!only_runs_through(loop->body, false))
            return false;
        list_append(&inner, only_loop_in(loop->body));
        append_stmt(body, self_contained(loop->body));
    }
    if (depth > 1)
        return fuse_level(instances, &inner, depth - 1, false);
    into->body = body;
    return true;
}

Stmt *fuse_instances(const List *instances, int depth)
{
    List loops = {0};
    FOR_EACH (const Instance, instance, *instances)
        list_append(&loops, copy_stmt(instance->loop, &(Map){0}));
    return loops.count == 1 || fuse_level(instances, &loops, depth, true) ? list_at(&loops, 0) : NULL;
}
