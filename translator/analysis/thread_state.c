/* A launch gives all iterations to one thread. For a single loop that gathers into each thread's tallies,
   that is as good as any schedule. It is not where iterations use a running value of their thread's. Nor is
   it where two loops count on getting the same shares, as in a prefix sum or a counting sort: at run time one
   may be launched while the team runs the other.

   A variable that each thread has for itself *varies* if threads may hold different values in it. That starts
   with calls, such as omp_get_thread_num, and with what shared-out loops gather. It spreads through
   assignments and the conditions around them. Parameters are taken to be the same in all threads. */
#include "analysis/thread_state.h"

#include <string.h>

#include "ir/foreign.h"
#include "ir/library.h"
#include "ir/walk.h"

typedef struct {
    const Unit *unit;
    List owned;   /* of Variable: each thread has its own */
    List varying; /* of Variable: some of those */
    List loops;   /* of Stmt: those that the team shares out */
} Team;

/* How one loop uses a variable, or the elements that it leads to. */
typedef struct {
    bool is_read_first; /* as far as the order of the text tells */
    bool follows_counter;
    int mentions;
    int for_updates; /* at most this many of them serve to gather into it */
} Usage;

const Variable *counter_of(const Stmt *loop)
{
    const Expr *step = loop->kind == STMT_FOR ? loop->step : NULL;
    return step && (step->kind == EXPR_ASSIGN || step->kind == EXPR_UPDATE) ? variable_of(step->operands[0])
                                                                            : NULL;
}

/* The variable that a place is in, or is reached from. */
static const Variable *base_of(const Expr *expr)
{
    while (expr->kind != EXPR_VARIABLE && expr->operand_count > 0 && expr->operands[0])
        expr = expr->operands[0];
    return expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
}

static bool is_store(const Expr *expr)
{
    return expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE;
}

static Usage usage_of(const Stmt *loop, const Variable *variable)
{
    const Nodes nodes = nodes_of_stmt(loop);
    Usage usage = {0};
    bool is_set_first = false;
    FOR_EACH (const Expr, expr, nodes.expressions) {
        if (expr->kind == EXPR_ASSIGN && base_of(expr->operands[0]) == variable) {
            const bool reads_too = mentions_variable(expr->operands[1], variable);
            is_set_first |= usage.mentions == 0 && !reads_too;
            usage.for_updates += reads_too ? 3 : 1; /* as in 'most = x > most ? x : most' */
        }
        usage.mentions += expr->kind == EXPR_VARIABLE && expr->variable == variable;
        usage.follows_counter |= expr->kind == EXPR_OFFSET && base_of(expr) == variable && counter_of(loop) &&
                                 mentions_variable(expr->operands[1], counter_of(loop));
    }
    FOR_EACH (const Stmt, statement, nodes.statements) {
        const Expr *value = statement->kind == STMT_EXPRESSION ? statement->value : NULL;
        usage.for_updates += value && value->kind == EXPR_UPDATE && base_of(value->operands[0]) == variable;
        const Stmt *guarded = statement->kind == STMT_IF ? statement->body : NULL;
        const Nodes stores = guarded && mentions_variable(statement->condition, variable)
                                 ? nodes_of_stmt(guarded)
                                 : (Nodes){0};
        FOR_EACH (const Expr, expr, stores.expressions)
            usage.for_updates += expr->kind == EXPR_ASSIGN && base_of(expr->operands[0]) == variable;
    }
    usage.is_read_first = usage.mentions > 0 && !is_set_first;
    return usage;
}

/* Whether the loop sets the variable itself, or an element if it is an array. */
static bool changes(const Stmt *loop, const Variable *variable)
{
    const Nodes nodes = nodes_of_stmt(loop);
    FOR_EACH (const Expr, expr, nodes.expressions) {
        if (!is_store(expr) && expr->kind != EXPR_ADDRESS)
            continue;
        if (variable_of(expr->operands[0]) == variable ||
            (variable->type->kind == TYPE_ARRAY && base_of(expr) == variable))
            return true;
    }
    return false;
}

/* Of Variable: those that the thread had before the loop, and that the loop names. */
static List owned_in(const Team *team, const Stmt *loop)
{
    List fresh = variables_in_clauses(team->unit, loop, "private reduction lastprivate");
    const List copied = variables_in_clauses(team->unit, loop, "firstprivate");
    const Nodes nodes = nodes_of_stmt(loop);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_DECLARE)
            list_append(&fresh, statement->variable);
    List found = {0};
    FOR_EACH (const Expr, expr, nodes.expressions) {
        const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
        if (variable && !list_contains(&fresh, variable) && variable != counter_of(loop) &&
            (variable->is_thread_local || list_contains(&team->owned, variable) ||
             list_contains(&copied, variable)))
            list_add_unique(&found, variable);
    }
    return found;
}

static bool may_vary(const Team *team, const Expr *root)
{
    const Nodes nodes = root ? nodes_of_expr(root) : (Nodes){0};
    FOR_EACH (const Expr, expr, nodes.expressions) {
        if (expr->kind == EXPR_VARIABLE &&
            (expr->variable->is_thread_local || list_contains(&team->varying, expr->variable)))
            return true;
        if (expr->kind == EXPR_CALL && !find_library_function(expr->function))
            return true;
    }
    return false;
}

static void spread(Team *team, const Stmt *statement, bool is_under_varying_test)
{
    if (!statement || list_contains(&team->loops, statement))
        return;
    is_under_varying_test |= may_vary(team, statement->condition);
    if (statement->kind == STMT_DECLARE && may_vary(team, statement->value))
        list_add_unique(&team->varying, statement->variable);
    const Expr *const parts[] = {statement->value, statement->step};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const Nodes nodes = parts[i] ? nodes_of_expr(parts[i]) : (Nodes){0};
        FOR_EACH (const Expr, expr, nodes.expressions)
            if (is_store(expr) && list_contains(&team->owned, base_of(expr)) &&
                (is_under_varying_test || may_vary(team, expr)))
                list_add_unique(&team->varying, base_of(expr));
    }
    FOR_EACH (const Stmt, child, statement->children)
        spread(team, child, is_under_varying_test);
    spread(team, statement->body, is_under_varying_test);
    spread(team, statement->otherwise, is_under_varying_test);
}

static Team survey_team(const Unit *unit, const Stmt *region)
{
    Team team = {.unit = unit, .owned = variables_in_clauses(unit, region, "private firstprivate reduction")};
    const Nodes nodes = nodes_of_stmt(region);
    FOR_EACH (const Stmt, statement, nodes.statements) {
        if (statement->kind == STMT_DECLARE)
            list_append(&team.owned, statement->variable);
        if (statement->openmp && statement->openmp->is_worksharing)
            list_append(&team.loops, statement);
    }
    FOR_EACH (const Stmt, loop, team.loops) {
        const List owned = owned_in(&team, loop);
        FOR_EACH (const Variable, variable, owned) {
            const Usage usage = usage_of(loop, variable);
            if (changes(loop, variable) && (usage.is_read_first || usage.follows_counter))
                list_add_unique(&team.varying, variable);
        }
    }
    for (int known = -1; known < team.varying.count;) {
        known = team.varying.count;
        spread(&team, region, false);
    }
    return team;
}

/* The name of what ties the loop to its thread, or NULL. No program can count on a dynamic schedule. */
static const char *tie_to_thread(const Team *team, const Stmt *loop)
{
    const ForeignWord *schedule = find_active_word(team->unit, loop, "schedule");
    if (schedule && (strcmp(schedule->argument, "dynamic") == 0 || strcmp(schedule->argument, "guided") == 0))
        return NULL;
    const List owned = owned_in(team, loop);
    FOR_EACH (const Variable, variable, owned) {
        const Usage usage = usage_of(loop, variable);
        if ((variable->is_thread_local || list_contains(&team->varying, variable)) &&
            (usage.is_read_first || usage.follows_counter))
            return variable->name;
    }
    const Nodes nodes = nodes_of_stmt(loop);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_CALL && strcmp(expr->function->name, "omp_get_thread_num") == 0)
            return expr->function->name;
    return NULL;
}

const char *why_schedule_matters(const Unit *unit, const Stmt *region, const Stmt *loop)
{
    const Team team = survey_team(unit, region);
    const List owned = owned_in(&team, loop);
    FOR_EACH (const Variable, variable, owned) {
        const Usage usage = usage_of(loop, variable);
        if (is_scalar(variable->type) && changes(loop, variable) && usage.is_read_first &&
            usage.mentions > usage.for_updates)
            return format("its iterations use what earlier ones of the same thread left in '%s'",
                          variable->name);
    }
    const char *tie = tie_to_thread(&team, loop);
    FOR_EACH (const Stmt, other, team.loops)
        if (tie && other != loop && tie_to_thread(&team, other))
            return format(
                "it uses each thread's own '%s', and may need the same shares as the loop on line %d", tie,
                other->location.line);
    return NULL;
}
