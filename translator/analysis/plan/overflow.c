/* Whether regrouping a sum or a product could make it overflow where the loop's own order does not. */
#include <string.h>

#include "analysis/plan/planner.h"
#include "ir/library.h"
#include "ir/walk.h"

typedef struct {
    const Group *sum;
    Syntax syntax;
} Terms;

static bool gives_magnitude(const Expr *call)
{
    static const char *const names[] = {"fabs", "fabsf", "sqrt",  "sqrtf", "exp",
                                        "expf", "cabs",  "cabsf", "hypot", "hypotf"};
    const LibraryFunction *library = find_library_function(call->function);
    for (size_t i = 0; library && i < sizeof names / sizeof *names; i++)
        if (strcmp(library->name, names[i]) == 0)
            return true;
    return false;
}

/* The sum itself passes, so that 's = s + x * x' does. */
static bool is_never_below_zero(const Terms *terms, const Expr *expr)
{
    const List *accesses = map_get(&terms->syntax.accesses_at, expr);
    if (accesses) {
        const Access *read = accesses->items[0];
        const Symbol *value = as_symbol(read->value->number);
        return list_contains(&terms->sum->accesses, read) || (value && value->is_magnitude);
    }
    switch (expr->kind) {
    case EXPR_REAL:
        return expr->real >= 0;
    case EXPR_INTEGER:
        return expr->integer >= 0;
    case EXPR_CONVERT:
        return expr->type->kind == TYPE_REAL && is_never_below_zero(terms, expr->operands[0]);
    case EXPR_CALL:
        return gives_magnitude(expr);
    case EXPR_BINARY:
        if (expr->type->kind != TYPE_REAL || expr->op == OP_SUBTRACT)
            return false;
        return (expr->op == OP_MULTIPLY && same_expr(expr->operands[0], expr->operands[1]) &&
                !has_side_effects(expr)) ||
               (is_never_below_zero(terms, expr->operands[0]) &&
                is_never_below_zero(terms, expr->operands[1]));
    default:
        return false;
    }
}

/* Such a sum overflows in any order or in none. */
static bool only_grows(const Plan *plan, const Group *sum)
{
    const Terms terms = {sum, read_syntax(plan->nest)};
    FOR_EACH (const Access, write, sum->writes)
        if (!write->cause || write->cause->kind == EXPR_CALL || write->cause->op == OP_SUBTRACT ||
            !is_never_below_zero(&terms, write->cause->operands[1]))
            return false;
    return true;
}

bool may_overflow(const Plan *plan, const Group *group)
{
    return !is_integer(((const Access *)group->writes.items[0])->type) &&
           !plan->nest->code.function->unit->may_reassociate &&
           (group->op == OP_MULTIPLY || (group->op == OP_ADD && !only_grows(plan, group)));
}
