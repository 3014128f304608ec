/* Finds a trial by backward slicing. The seeds' addresses are needed; so is whatever writes something that
   a needed expression reads, and whatever decides whether kept code runs. Passes repeat until nothing more
   is kept. The order of statements is ignored, which only keeps more than need be. */
#include "analysis/plan/trial.h"

#include <stdint.h>

#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/arena.h"

/* Whether the places that jumps go to are kept. */
typedef struct {
    const Function *function; /* NULL in the root */
    bool keeps_function, keeps_loop, keeps_break, keeps_switch;
} Context;

Kept how_kept(const Trial *trial, const void *node)
{
    return (Kept)(intptr_t)map_get(&trial->kept, node);
}

static bool keep(Trial *trial, const void *node, Kept how)
{
    if (how_kept(trial, node) != how && how_kept(trial, node) != KEPT_WHOLE) {
        map_put(&trial->kept, node, (void *)(intptr_t)how); /* NOLINT(performance-no-int-to-ptr) */
        trial->size++;
    }
    return true;
}

static void need(Trial *trial, const void *key)
{
    trial->size += !map_get(&trial->is_needed, key);
    map_put(&trial->is_needed, key, key);
}

static const void *key_of(const Trial *trial, const Access *access)
{
    const Group *group = map_get(&trial->plan->group_of, access);
    return group && access->object->kind != OBJECT_LOCAL ? (const void *)group : access->object;
}

bool needs_variable(const Trial *trial, const Variable *variable)
{
    const Object *object = map_get(&trial->plan->nest->index.object_of, variable);
    return object && map_get(&trial->is_needed, object);
}

static List accesses_at(const Trial *trial, const Expr *expr)
{
    const List *accesses = map_get(&trial->accesses_at, expr);
    return accesses ? *accesses : (List){0};
}

static void note_memory(Trial *trial, const Access *access)
{
    const Group *group = map_get(&trial->plan->group_of, access);
    if (access->object->kind == OBJECT_LOCAL || (group && group->cell_type))
        return;
    const bool is_own = group && (group->use == USE_SCRATCH || group->use == USE_COPIES);
    if (!access->is_write)
        list_add_unique(&trial->reads, access->object);
    else if (!is_own)
        list_add_unique(&trial->writes, access->object);
    trial->is_speculative |= !access->is_write && list_contains(&trial->marked, group);
}

static void keep_statement_whole(Trial *trial, const Stmt *statement);
static bool keep_whole(Trial *trial, const Expr *expr);

static void keep_operands(Trial *trial, const Expr *expr)
{
    for (int i = 0; i < expr->operand_count; i++)
        keep_whole(trial, expr->operands[i]);
}

static bool keep_whole(Trial *trial, const Expr *expr)
{
    if (!expr)
        return false;
    const List accesses = accesses_at(trial, expr);
    FOR_EACH (const Access, access, accesses) {
        /* The library call, and not its argument, makes the accesses through a pointer. */
        if (access->is_hoisted || (access->pointer == expr && !access->node))
            continue;
        if (!access->is_write)
            need(trial, key_of(trial, access));
        note_memory(trial, access);
    }
    if (expr->kind == EXPR_CALL && expr->function->body) {
        keep(trial, expr->function, KEPT_IN_PART);
        need(trial, expr->function);
    }
    if (expr->kind == EXPR_BLOCK)
        keep_statement_whole(trial, expr->statements);
    keep_operands(trial, expr);
    return keep(trial, expr, KEPT_WHOLE);
}

static bool visit_statement(Trial *trial, const Stmt *statement, Context context);

/* No jump leaves a statement expression. */
static void keep_statement_whole(Trial *trial, const Stmt *statement)
{
    const Nodes nodes = nodes_of_stmt(statement);
    FOR_EACH (const Stmt, inner, nodes.statements) {
        const Expr *const parts[] = {inner->length, inner->value, inner->condition, inner->step};
        for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++)
            keep_whole(trial, parts[i]);
    }
}

static bool visit(Trial *trial, const Expr *expr);

static bool visit_call(Trial *trial, const Expr *call)
{
    const LibraryFunction *library = find_library_function(call->function);
    const bool is_kept = how_kept(trial, call->function) != DROPPED;
    bool has_kept_argument = false;
    /* The analysis has bounded later subscripts by the tests that stop the program. */
    if (library && library->kind == LIBRARY_STOP)
        return keep(trial, call, KEPT_WHOLE);
    for (int i = 0; i < call->operand_count; i++) {
        const Variable *parameter =
            i < call->function->parameters.count ? call->function->parameters.items[i] : NULL;
        has_kept_argument |= is_kept && parameter && needs_variable(trial, parameter)
                                 ? keep_whole(trial, call->operands[i])
                                 : visit(trial, call->operands[i]);
    }
    return (is_kept || has_kept_argument) && keep(trial, call, KEPT_IN_PART);
}

/* For an expression whose value is not needed. Returns whether any of it is kept. */
static bool visit(Trial *trial, const Expr *expr)
{
    if (!expr)
        return false;
    bool is_seed = false;
    const List accesses = accesses_at(trial, expr);
    FOR_EACH (const Access, access, accesses) {
        if (access->cause == expr && map_get(&trial->is_needed, key_of(trial, access)))
            return keep_whole(trial, expr);
        is_seed |= (access->node ? access->node == expr : access->pointer != expr) &&
                   list_contains(&trial->seeds, access);
    }
    if (is_seed) {
        /* The operand of a member is a place, of which only the address is needed. */
        const Expr *place = expr;
        while ((place->kind == EXPR_MEMBER || place->kind == EXPR_PART) && is_lvalue(place->operands[0]))
            place = place->operands[0];
        keep_operands(trial, place);
        return keep(trial, expr, expr->kind == EXPR_CALL ? KEPT_ARGUMENTS : KEPT_WHOLE);
    }
    if (expr->kind == EXPR_CALL)
        return visit_call(trial, expr);
    const bool branches = expr->kind == EXPR_CONDITIONAL ||
                          (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR));
    bool is_kept = expr->kind == EXPR_BLOCK && visit_statement(trial, expr->statements, (Context){0});
    for (int i = expr->operand_count - 1; i >= 0; i--)
        is_kept |= branches && i == 0 && is_kept ? keep_whole(trial, expr->operands[0])
                                                 : visit(trial, expr->operands[i]);
    if (is_kept && expr->kind == EXPR_BLOCK)
        return keep_whole(trial, expr);
    return is_kept && keep(trial, expr, KEPT_IN_PART);
}

static bool visit_compound(Trial *trial, const Stmt *statement, Context context)
{
    bool is_kept = how_kept(trial, statement) != DROPPED;
    if (is_loop(statement))
        context.keeps_loop = context.keeps_break = is_kept;
    if (statement->kind == STMT_SWITCH)
        context.keeps_switch = context.keeps_break = is_kept;
    FOR_EACH (const Stmt, child, statement->children)
        is_kept |= visit_statement(trial, child, context);
    is_kept |= visit_statement(trial, statement->body, context);
    is_kept |= visit_statement(trial, statement->otherwise, context);
    is_kept |= visit(trial, statement->condition);
    is_kept |= visit(trial, statement->step);
    if (is_kept) {
        keep_whole(trial, statement->condition);
        keep_whole(trial, statement->step);
    }
    return is_kept;
}

static bool is_statement_kept(Trial *trial, const Stmt *statement, Context context)
{
    switch (statement->kind) {
    case STMT_DECLARE:
        if (!needs_variable(trial, statement->variable))
            return visit(trial, statement->value) + visit(trial, statement->length) > 0;
        keep_whole(trial, statement->length);
        keep_whole(trial, statement->value);
        return true;
    case STMT_EXPRESSION:
        return visit(trial, statement->value);
    case STMT_RETURN:
        if (map_get(&trial->is_needed, context.function))
            keep_whole(trial, statement->value);
        return visit(trial, statement->value) || context.keeps_function;
    case STMT_GOTO:
    case STMT_LABEL:
        return context.keeps_function;
    case STMT_BREAK:
        return context.keeps_break;
    case STMT_CONTINUE:
        return context.keeps_loop;
    case STMT_CASE:
        return context.keeps_switch;
    default:
        return visit_compound(trial, statement, context);
    }
}

static bool visit_statement(Trial *trial, const Stmt *statement, Context context)
{
    return statement && is_statement_kept(trial, statement, context) && keep(trial, statement, KEPT_IN_PART);
}

static void file_under(Trial *trial, const Expr *expr, const Access *access)
{
    if (!expr)
        return;
    if (!map_get(&trial->accesses_at, expr))
        map_put(&trial->accesses_at, expr, NEW(List));
    list_add_unique(map_get(&trial->accesses_at, expr), access);
}

static void file_accesses(Trial *trial, const Stmt *body)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (const Expr, call, nodes.expressions)
        for (int i = 0; call->kind == EXPR_CALL && i < call->operand_count; i++) {
            const List accesses = accesses_at(trial, call->operands[i]);
            FOR_EACH (const Access, access, accesses)
                if (access->pointer == call->operands[i])
                    file_under(trial, call, access);
        }
}

Trial *plan_trial(const Plan *plan, const List *marked, const List *checked)
{
    const Nest *nest = plan->nest;
    Trial *trial = NEW(Trial);
    *trial = (Trial){.plan = plan, .marked = *marked, .seeds = list_copy(checked)};
    FOR_EACH (const Access, access, nest->accesses) {
        file_under(trial, access->node ? access->node : access->pointer, access);
        file_under(trial, access->cause, access);
        if (list_contains(marked, map_get(&plan->group_of, access)))
            list_append(&trial->seeds, access);
    }
    file_accesses(trial, nest->code.root);
    FOR_EACH (const Function, function, nest->code.functions)
        file_accesses(trial, function->body);
    FOR_EACH (const ChainLoop, chain_loop, plan->chain) {
        keep(trial, chain_loop->level->loop, KEPT_IN_PART);
        FOR_EACH (const Induction, induction, chain_loop->level->inductions)
            need(trial, induction->slot->object);
    }
    for (int known = -1; known < trial->size;) {
        known = trial->size;
        visit_statement(trial, nest->code.root, (Context){.keeps_function = true});
        FOR_EACH (const Function, function, nest->code.functions) {
            const Context context = {function, .keeps_function = how_kept(trial, function) != DROPPED};
            if (visit_statement(trial, function->body, context))
                keep(trial, function, KEPT_IN_PART);
        }
    }
    return trial;
}
