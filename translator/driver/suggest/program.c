#include "driver/suggest/program.h"

#include "analysis/marks.h"
#include "driver/files.h"
#include "driver/words.h"
#include "support/intern.h"

const char *source_path(const JoinedProgram *program, const Function *function, Location location)
{
    const ProgramFile *file = map_get(&program->sources, function->unit);
    return intern(path_from(file->folder, location.file));
}

static const char *place_of(const JoinedProgram *program, const Function *function)
{
    return intern(format("%s:%s", source_path(program, function, function->location), function->name));
}

/* A function of a header is defined in many units, and the first stands for all. */
static Function *definition_of(const JoinedProgram *program, const Function *function)
{
    return map_get(&program->named, function->body ? place_of(program, function) : intern(function->name));
}

List callees_of(const JoinedProgram *program, const Expr *expr)
{
    List callees = {0};
    if (expr->kind != EXPR_CALL || expr->function->is_system)
        return callees;
    if (expr->function->kind == FUNCTION_INDIRECT) {
        FOR_EACH (const Function, target, program->addressed)
            if (target->parameters.count == expr->operand_count - 1)
                list_append(&callees, target);
    } else if (definition_of(program, expr->function)) {
        list_append(&callees, definition_of(program, expr->function));
    }
    return callees;
}

List own_expressions(const Stmt *statement)
{
    const Expr *const parts[] = {statement->length, statement->value, statement->condition, statement->step};
    List expressions = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const Nodes nodes = parts[i] ? nodes_of_expr(parts[i]) : (Nodes){0};
        list_extend(&expressions, &nodes.expressions);
    }
    return expressions;
}

List parts_of(const Stmt *statement)
{
    List parts = list_copy(&statement->children);
    if (statement->body)
        list_append(&parts, statement->body);
    if (statement->otherwise)
        list_append(&parts, statement->otherwise);
    return parts;
}

static void name_functions(JoinedProgram *program)
{
    FOR_EACH (const Unit, unit, program->units)
        FOR_EACH (const Function, function, unit->functions) {
            if (map_get(&program->named, place_of(program, function)))
                continue;
            map_put(&program->named, place_of(program, function), function);
            list_append(&program->functions, function);
            if (!function->is_static && !map_get(&program->named, intern(function->name)))
                map_put(&program->named, intern(function->name), function);
        }
    FOR_EACH (const Unit, unit, program->units)
        FOR_EACH (const Variable, variable, unit->variables)
            if (variable->function && definition_of(program, variable->function))
                list_add_unique(&program->addressed, definition_of(program, variable->function));
    FOR_EACH (const Function, function, program->functions)
        if (function->is_addressed)
            list_add_unique(&program->addressed, function);
}

static void list_callees_first(const JoinedProgram *program, const Function *function, Map *is_seen,
                               List *order)
{
    if (map_get(is_seen, function))
        return;
    map_put(is_seen, function, function);
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Expr, expr, nodes.expressions) {
        const List callees = callees_of(program, expr);
        FOR_EACH (const Function, callee, callees)
            list_callees_first(program, callee, is_seen, order);
    }
    list_append(order, function);
}

static void put_callers_first(JoinedProgram *program)
{
    Map is_seen = {0};
    List order = {0};
    FOR_EACH (const Function, function, program->functions)
        list_callees_first(program, function, &is_seen, &order);
    for (int i = 0; i < order.count; i++)
        program->functions.items[i] = order.items[order.count - 1 - i];
}

JoinedProgram join_files(const List *files)
{
    JoinedProgram program = {0};
    FOR_EACH (const ProgramFile, file, *files) {
        take_marks(file->unit);
        list_append(&program.units, file->unit);
        map_put(&program.sources, file->unit, file);
    }
    name_functions(&program);
    put_callers_first(&program);
    return program;
}
