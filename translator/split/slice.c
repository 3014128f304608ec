/* Backward slices of the body. A statement is kept if it may write what a kept one reads, wherever it stands.
 */
#include "ir/build.h"
#include "ir/walk.h"
#include "split/parts.h"

void reach_statement(Slice *slice, const Stmt *statement)
{
    map_put(&slice->is_reached, statement, statement);
    const Stmt *parent = map_get(&slice->loop->parent_of, statement);
    if (parent != slice->loop->loop)
        keep_statement(slice, parent);
}

void keep_statement(Slice *slice, const Stmt *statement)
{
    if (map_get(&slice->is_kept, statement))
        return;
    map_put(&slice->is_kept, statement, statement);
    const List touches = touches_of_head(slice->loop, statement, slice->left_out);
    const List reads = reads_among(&touches);
    list_extend(&slice->needs, &reads);
    /* The slice leaves the last value of each outer variable that it sets. */
    FOR_EACH (const Touch, touch, touches)
        if (touch->writes && touch->kind == PLACE_VARIABLE && !map_get(&slice->loop->is_own, touch->variable))
            list_append(&slice->needs, touch_of_variable(touch->variable, false));
    reach_statement(slice, statement);
}

static bool is_left_out(const Slice *slice, const Stmt *statement)
{
    for (; statement; statement = map_get(&slice->loop->parent_of, statement))
        if (map_get(slice->left_out, statement))
            return true;
    return false;
}

/* Whether it can skip a statement that is reached. */
static bool is_needed_jump(const Slice *slice, const Stmt *jump)
{
    const Loop *loop = slice->loop;
    const Stmt *target = target_of(loop, jump);
    if (target != loop->loop)
        return target && map_get(&slice->is_kept, target);
    FOR_EACH (const Stmt, later, loop->statements)
        if (later->span.begin > jump->span.begin && map_get(&slice->is_reached, later))
            return true;
    return false;
}

bool close_slice(Slice *slice)
{
    Loop *loop = slice->loop;
    const size_t before = slice->is_kept.count;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Stmt, statement, loop->statements) {
            if (map_get(&slice->is_kept, statement) || is_left_out(slice, statement))
                continue;
            const List touches = touches_of_head(loop, statement, slice->left_out);
            const List writes = writes_among(&touches);
            if (is_needed_jump(slice, statement) || any_may_meet(&loop->aliasing, &writes, &slice->needs)) {
                keep_statement(slice, statement);
                has_grown = true;
            }
        }
    }
    return slice->is_kept.count > before;
}

static bool is_constant_value(const Expr *value)
{
    const Nodes nodes = nodes_of_expr(value);
    FOR_EACH (const Expr, node, nodes.expressions)
        if (node->kind == EXPR_VARIABLE || node->kind == EXPR_CALL || node->kind == EXPR_BLOCK)
            return false;
    return true;
}

static void drop_value(List *edits, const Expr *value)
{
    if (!value || is_constant_value(value))
        return;
    if (value->kind == EXPR_AGGREGATE && value->type->kind != TYPE_COMPLEX)
        for (int i = 0; i < value->operand_count; i++)
            drop_value(edits, value->operands[i]);
    else
        add_edit(edits, value->span, value->type->kind == TYPE_RECORD ? "{0}" : "0");
}

/* 'sizeof' or 'typeof' may name a variable where the IR does not show it. */
void drop_statement(List *edits, const Stmt *statement)
{
    if (statement->kind == STMT_DECLARE && statement->variable->extent)
        add_edit(edits, statement->value->span, "1");
    else if (statement->kind == STMT_DECLARE)
        drop_value(edits, statement->value);
    else if (statement->kind != STMT_CASE && statement->span.end > 0)
        add_edit(edits, statement->span, ";");
}

List edits_for_slice(const Slice *slice)
{
    List edits = {0};
    FOR_EACH (const Stmt, statement, slice->loop->statements)
        if (!map_get(&slice->is_reached, statement))
            drop_statement(&edits, statement);
    return edits;
}
