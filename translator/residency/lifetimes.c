#include "residency/lifetimes.h"

#include <ctype.h>
#include <string.h>

#include "ir/walk.h"
#include "support/text.h"

static bool lies_in(const Stmt *statement, Span span)
{
    return span.begin <= statement->span.begin && statement->span.begin < span.end;
}

static bool is_selected_from_outside(const Nodes *all, const Stmt *label, Span span)
{
    FOR_EACH (const Stmt, statement, all->statements)
        if (statement->kind == STMT_SWITCH && lies_in(statement, span) && lies_in(label, statement->span))
            return false;
    return true;
}

static bool is_jumped_to_from_outside(const Nodes *all, const Stmt *label, Span span)
{
    FOR_EACH (const Stmt, jump, all->statements)
        if (jump->kind == STMT_GOTO && !lies_in(jump, span) && strcmp(label->name, jump->name) == 0)
            return true;
    return false;
}

/* Of Stmt: the labels in the span to which control can come from outside it. */
static List entries_of(const Function *function, Span span)
{
    const Nodes all = nodes_of_stmt(function->body);
    List entries = {0};
    FOR_EACH (const Stmt, label, all.statements) {
        if (!lies_in(label, span))
            continue;
        if ((label->kind == STMT_CASE && is_selected_from_outside(&all, label, span)) ||
            (label->kind == STMT_LABEL && is_jumped_to_from_outside(&all, label, span)))
            list_append(&entries, label);
    }
    return entries;
}

bool may_be_skipped(const Function *function, const Stmt *block, const Stmt *declaration)
{
    return entries_of(function, (Span){declaration->span.end, block->span.end}).count > 0;
}

/* As after 'goto fail': whoever skips the declaration never comes to a use of the variable. */
static bool is_unused_when_skipped(const Function *function, const Stmt *block, const Stmt *declaration)
{
    const List entries = entries_of(function, (Span){declaration->span.end, block->span.end});
    const Nodes nodes = nodes_of_stmt(block);
    FOR_EACH (const Stmt, label, entries) {
        if (!list_contains(&block->children, label))
            return false;
        const Span rest = {label->span.begin, block->span.end};
        FOR_EACH (const Expr, expr, nodes.expressions)
            if (expr->kind == EXPR_VARIABLE && expr->variable == declaration->variable &&
                expr->span.begin >= rest.begin)
                return false;
        FOR_EACH (const Stmt, statement, nodes.statements)
            if (lies_in(statement, rest) &&
                (statement->kind == STMT_GOTO || statement->kind == STMT_UNSUPPORTED))
                return false;
    }
    return true;
}

static void collect_literals(const Expr *expr, bool is_harmless, List *literals)
{
    /* Those inside a '({ ... })' die with it, and no loop that it calls leaves anything on the device. */
    if (!expr || expr->kind == EXPR_BLOCK)
        return;
    if ((expr->kind == EXPR_ADDRESS || expr->kind == EXPR_DECAY) && !is_harmless) {
        const Expr *place = expr->operands[0];
        while (place->kind == EXPR_MEMBER || place->kind == EXPR_PART)
            place = place->operands[0];
        if (place->kind == EXPR_LITERAL)
            list_append(literals, place);
    }
    const bool is_library = expr->kind == EXPR_CALL && expr->function->is_system;
    is_harmless = expr->kind == EXPR_CONVERT ? is_harmless : is_library && expr->type->kind != TYPE_POINTER;
    for (int i = 0; i < expr->operand_count; i++)
        collect_literals(expr->operands[i], is_harmless, literals);
}

List literals_dying_with(const Stmt *statement)
{
    List literals = {0};
    FOR_EACH (const Stmt, child, statement->children)
        collect_literals(child->value, false, &literals);
    collect_literals(statement->condition, false, &literals);
    collect_literals(statement->step, false, &literals);
    return literals;
}

/* Its guard repeats its text, which would define the type twice. */
static bool defines_type(const Unit *unit, const Expr *literal)
{
    const char *at = strchr(unit->text + literal->span.begin, '{');
    while (at && at > unit->text && isspace((unsigned char)at[-1]))
        at--;
    return literal->span.end == 0 || !at || at[-1] != ')';
}

static Unguarded unguarded_in(const Exposure *exposure, const Function *function, const Stmt *block)
{
    const List literals = literals_dying_with(block);
    FOR_EACH (const Expr, literal, literals)
        if (entries_of(function, block->span).count > 0 || defines_type(function->unit, literal))
            return (Unguarded){literal->location, "this compound literal", "declare a variable in its place"};
    FOR_EACH (const Stmt, child, block->children) {
        if (child->kind != STMT_DECLARE || !may_be_on_device(exposure, child->variable))
            continue;
        const char *name = format("'%s'", child->variable->name);
        if (block->kind == STMT_FOR)
            return (Unguarded){child->location, name, "declare it before the loop"};
        if (may_be_skipped(function, block, child) &&
            (entries_of(function, block->span).count > 0 || !is_unused_when_skipped(function, block, child)))
            return (Unguarded){child->location, name,
                               "a jump skips its declaration; declare it before the jump"};
    }
    return (Unguarded){0};
}

Unguarded find_unguarded(const Exposure *exposure, const Function *function)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_CALL && !expr->function->body && is_stack_allocator(expr->function))
            return (Unguarded){expr->location, "the memory from 'alloca'", "declare an array in its place"};
    FOR_EACH (const Stmt, statement, nodes.statements) {
        const Unguarded found = unguarded_in(exposure, function, statement);
        if (found.what)
            return found;
    }
    return (Unguarded){0};
}
