#include "residency/program/summaries.h"

#include <gpcc/runtime.h>

#include "ir/effects.h"
#include "ir/library.h"
#include "residency/callbacks.h"

/* A large copy in a function that is also instrumented may leave its result on the device. */
static bool is_plain_call(const CallGraph *graph, const Expr *call)
{
    const LibraryFunction *library = find_library_function(call->function);
    if (library && (library->kind == LIBRARY_COPY || library->kind == LIBRARY_FILL)) {
        const Expr *size = without_conversions(call->operands[call->operand_count - 1]);
        return size->kind == EXPR_INTEGER && size->integer < GPCC_BULK_BYTES;
    }
    return library || has_listed_effects(call->function) || targets_of(graph, call->function)->count > 0;
}

static bool is_plain(const Program *program, const Function *function)
{
    const Nodes *nodes = nodes_in(&program->graph, function);
    FOR_EACH (const Stmt, statement, nodes->statements)
        if (statement->kind == STMT_UNSUPPORTED || statement->directive || statement->openmp)
            return false;
    FOR_EACH (const Expr, expr, nodes->expressions)
        if (expr->kind == EXPR_UNSUPPORTED || expr->is_volatile ||
            (expr->kind == EXPR_VARIABLE && expr->variable->is_thread_local) ||
            (expr->kind == EXPR_CALL && !is_plain_call(&program->graph, expr)))
            return false;
    const Part *part = part_of(program, function);
    const List allocators = allocator_functions(part->unit);
    return part->may_change && part->keeps_data && !function->is_variadic &&
           !list_contains(&allocators, function);
}

static const Function *sole_target(const Program *program, const Function *callee)
{
    const List *targets = targets_of(&program->graph, callee);
    return is_in_another_file(callee) && targets->count == 1 ? targets->items[0] : NULL;
}

void offer_summary(Program *program, const Function *callee)
{
    const Function *definition = sole_target(program, callee);
    if (!definition || program->is_library ||
        (facts_of(&part_of(program, definition)->linkage, definition) & FACT_SUMMARISED))
        return;
    const List reached = with_callees(&program->graph, definition);
    FOR_EACH (const Function, function, reached)
        if (!is_plain(program, function))
            return;
    /* Their own text still changes: a call that another thread or an exit handler may notice needs a test. */
    FOR_EACH (const Function, function, reached) {
        Part *owner = part_of(program, function);
        add_facts(&owner->linkage, function, FACT_SUMMARISED);
        must_change(owner, format("'%s' runs between marked loops", function->name));
    }
}

bool take_summary(Program *program, Part *part, const Function *callee)
{
    const Function *definition = sole_target(program, callee);
    if (!definition || !part->may_change ||
        !(facts_of(&part_of(program, definition)->linkage, definition) & FACT_SUMMARISED))
        return false;
    if (!(facts_of(&part->linkage, callee) & FACT_SUMMARISED))
        include_function(program, part, definition);
    add_facts(&part->linkage, callee, FACT_SUMMARISED);
    must_change(part, format("it calls '%s' between marked loops", callee->name));
    return true;
}
