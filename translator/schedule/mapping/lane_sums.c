/* Whether the rounding of a sum can do more than change the last digits of results.

   The sum's value is followed through assignments, arguments and returns, whatever their order, until no
   more places can hold it. It is harmless unless one of them is compared, tested or rounded to an integer. */
#include <string.h>

#include "ir/library.h"
#include "ir/walk.h"
#include "schedule/mapping/lane_search.h"

typedef struct {
    const LaneSearch *search;
    Map holds_sum; /* of Group, of an Object without one, and of a Function for its result */
    bool has_grown, decides;
} Flow;

static const void *place_of(const Flow *flow, const Access *access)
{
    const Group *group = map_get(&flow->search->plan->group_of, access);
    return group ? (const void *)group : access->object;
}

static void reach(Flow *flow, const void *place)
{
    if (!place || map_get(&flow->holds_sum, place))
        return;
    map_put(&flow->holds_sum, place, place);
    flow->has_grown = true;
}

static List accesses_at(const Flow *flow, const Expr *expr)
{
    const List *accesses = map_get(&flow->search->syntax.accesses_at, expr);
    return accesses ? *accesses : (List){0};
}

static void reach_variable(Flow *flow, const Variable *variable)
{
    reach(flow, map_get(&flow->search->nest->index.object_of, variable));
}

static bool has_steps(const Expr *call)
{
    static const char *const stems[] = {"floor", "ceil", "trunc", "round",     "rint",     "nearbyint",
                                        "fmod",  "modf", "frexp", "remainder", "copysign", "logb"};
    const LibraryFunction *library = find_library_function(call->function);
    for (size_t i = 0; library && i < sizeof stems / sizeof *stems; i++)
        if (strncmp(library->name, stems[i], strlen(stems[i])) == 0)
            return true;
    return false;
}

static bool visit(Flow *flow, const Expr *expr);

static bool visit_call(Flow *flow, const Expr *call)
{
    const Function *function = call->function;
    const LibraryFunction *library = find_library_function(function);
    bool takes_sum = false;
    for (int i = 0; i < call->operand_count; i++) {
        if (!visit(flow, call->operands[i]))
            continue;
        takes_sum = true;
        if (function->body && i < function->parameters.count)
            reach_variable(flow, function->parameters.items[i]);
    }
    if (function->body)
        return map_get(&flow->holds_sum, function) != NULL;
    if (library && library->kind == LIBRARY_PRINT)
        return false;
    flow->decides |= takes_sum && (!library || library->kind != LIBRARY_PURE || has_steps(call));
    return takes_sum;
}

static bool visit_parts(Flow *flow, const Expr *expr)
{
    if (expr->kind == EXPR_CALL)
        return visit_call(flow, expr);
    bool holds = false;
    for (int i = 0; i < expr->operand_count; i++) {
        const bool is_read = !(i == 0 && (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_ADDRESS));
        const bool own = visit(flow, expr->operands[i]) && is_read && !(i == 0 && expr->kind == EXPR_COMMA);
        flow->decides |= own && i == 0 && expr->kind == EXPR_CONDITIONAL;
        holds |= own;
    }
    const List read = accesses_at(flow, expr);
    FOR_EACH (const Access, access, read)
        holds |= !access->is_write && map_get(&flow->holds_sum, place_of(flow, access)) &&
                 expr->type->kind != TYPE_POINTER;
    const List written = expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE
                             ? accesses_at(flow, expr->operands[0])
                             : (List){0};
    FOR_EACH (const Access, access, written)
        if (holds)
            reach(flow, place_of(flow, access));
    if (holds && expr->kind == EXPR_LITERAL)
        reach_variable(flow, expr->variable);
    return holds;
}

/* Returns whether the expression's value may hold the sum's. */
static bool visit(Flow *flow, const Expr *expr)
{
    const bool holds = expr && visit_parts(flow, expr);
    flow->decides |= holds && is_integer(expr->type);
    return holds;
}

static void visit_body(Flow *flow, const Stmt *body, const Function *function)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (const Stmt, statement, nodes.statements) {
        flow->decides |= visit(flow, statement->condition);
        (void)visit(flow, statement->step);
        if (!visit(flow, statement->value))
            continue;
        if (statement->kind == STMT_DECLARE)
            reach_variable(flow, statement->variable);
        else if (statement->kind == STMT_RETURN)
            reach(flow, function);
    }
}

bool decides_anything(const LaneSearch *search, const Fold *fold)
{
    const Nest *nest = search->nest;
    Flow flow = {.search = search};
    reach(&flow, place_of(&flow, fold->group.writes.items[0]));
    while (flow.has_grown && !flow.decides) {
        flow.has_grown = false;
        visit_body(&flow, nest->code.root, NULL);
        FOR_EACH (const Function, function, nest->code.functions)
            visit_body(&flow, function->body, function);
    }
    /* What memcpy takes is not followed further. */
    FOR_EACH (const Access, access, nest->accesses)
        flow.decides |=
            access->pointer && !access->is_write && map_get(&flow.holds_sum, place_of(&flow, access));
    return flow.decides;
}
