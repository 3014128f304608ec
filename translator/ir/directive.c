#include "ir/directive.h"

#include "ir/walk.h"

bool discards(const Stmt *loop, const Variable *variable)
{
    if (!loop->directive)
        return false;
    FOR_EACH (const Clause, clause, loop->directive->clauses)
        if (clause->kind == CLAUSE_DISCARD && clause->target->variable == variable)
            return true;
    return false;
}

List outer_statics(const Stmt *loop)
{
    List statics = {0};
    const Nodes nodes = nodes_of_stmt(loop);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_VARIABLE && is_outer_static(expr->variable, loop))
            list_add_unique(&statics, expr->variable);
    return statics;
}
