/* GNU's ({ ... }). */
#include "frontend/lowering.h"
#include "ir/walk.h"

static bool has_label(const Nodes *nodes, const char *name)
{
    FOR_EACH (const Stmt, statement, nodes->statements)
        if (statement->kind == STMT_LABEL && statement->name == name)
            return true;
    return false;
}

/* Whether a loop, or for 'break' a switch, among the nodes encloses the jump. */
static bool is_caught(const Nodes *nodes, const Stmt *jump)
{
    FOR_EACH (const Stmt, statement, nodes->statements) {
        const bool catches =
            is_loop(statement) || (statement->kind == STMT_SWITCH && jump->kind == STMT_BREAK);
        if (catches && statement->body->span.begin <= jump->span.begin &&
            jump->span.end <= statement->body->span.end)
            return true;
    }
    return false;
}

static bool can_jump_out(const Stmt *block)
{
    const Nodes nodes = nodes_of_stmt(block);
    FOR_EACH (const Stmt, statement, nodes.statements) {
        const StmtKind kind = statement->kind;
        if (kind == STMT_RETURN || (kind == STMT_GOTO && !has_label(&nodes, statement->name)) ||
            ((kind == STMT_BREAK || kind == STMT_CONTINUE) && !is_caught(&nodes, statement)))
            return true;
    }
    return false;
}

Expr *lower_statement_expression(Lowering *lowering, CXCursor cursor)
{
    const Type *type = type_of_value(lowering, cursor);
    Stmt *block = lower_block(lowering, children_of(cursor).items[0]);
    const Stmt *last = list_last(&block->children);
    const char *reason = NULL;
    if (can_jump_out(block))
        reason = "a jump out of a '({ ... })'";
    else if (type->kind != TYPE_VOID && (!last || last->kind != STMT_EXPRESSION))
        reason = "a '({ ... })' that does not end with its value";

    List value = {0};
    if (!reason && type->kind != TYPE_VOID) {
        note_bit_field(lowering, last->value, true);
        list_append(&value, convert_to(last->value, type));
        block->children.count--;
    }
    Expr *expr = new_expr_from_list(EXPR_BLOCK, reason ? void_type() : type, &value);
    expr->statements = block;
    if (!reason)
        return expr;
    list_append(&value, placed(lowering, expr, span_of(cursor)));
    return new_unsupported(reason, type, &value);
}
