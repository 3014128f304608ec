/* Exit handlers, threads, mapped files and streams with buffers of the program's all take a library call
   whose effects gpcc does not know. A program that makes none, and has no destructor, leaves nobody to look.
 */
#include "residency/program/ending.h"

#include <string.h>

#include "ir/effects.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "normalize/isolate.h"

static bool is_known(const Function *function, const List *units)
{
    if (strcmp(function->name, "main") == 0)
        return false; /* then its return ends nothing */
    return function->kind == FUNCTION_INDIRECT || find_definition(function, units) ||
           find_library_function(function) || has_listed_effects(function) || is_heap_function(function);
}

static bool has_only_known_code(const Function *function, const List *units)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_UNSUPPORTED)
            return false;
    FOR_EACH (const Expr, expr, nodes.expressions) {
        if (expr->kind == EXPR_CALL && !is_known(expr->function, units))
            return false;
        if (expr->kind == EXPR_UNSUPPORTED && expr->construct != CONSTRUCT_INDIRECT_CALL &&
            expr->construct != CONSTRUCT_LONG_DOUBLE && expr->construct != CONSTRUCT_VA_ARG)
            return false;
    }
    return true;
}

bool ends_unseen(const List *units)
{
    FOR_EACH (const Unit, unit, *units) {
        /* The IR does not show attributes. */
        if (!unit->text || strstr(unit->text, "destructor") || strstr(unit->text, ".fini") ||
            strstr(unit->text, ".dtors"))
            return false;
        FOR_EACH (const Variable, variable, unit->variables)
            if (variable->function && !is_known(variable->function, units))
                return false;
        FOR_EACH (const Function, function, unit->functions)
            if (!has_only_known_code(function, units))
                return false;
    }
    return true;
}
