#include "residency/special_calls.h"

#include <gpcc/runtime.h>

#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "normalize/function_pointers.h"

const Expr *indirect_call_in(const Expr *expr)
{
    const Expr *call = expr->kind == EXPR_UNSUPPORTED && expr->operand_count == 1 ? expr->operands[0] : NULL;
    return call && call->kind == EXPR_CALL && call->function->kind == FUNCTION_INDIRECT ? call : NULL;
}

const Expr *sole_call(const Exposure *exposure, const Expr *expr)
{
    expr = without_conversions(expr);
    if (expr->kind == EXPR_ASSIGN && expr->operands[0]->kind == EXPR_VARIABLE && is_scalar(expr->type) &&
        !expr->operands[0]->is_volatile && !may_be_on_device(exposure, expr->operands[0]->variable))
        expr = without_conversions(expr->operands[1]);
    return expr->kind == EXPR_CALL && expr->span.end > 0 ? expr : NULL;
}

/* Host code says nothing about an object that no loop can reach, so that must never get to the device. */
static bool is_watched(const Exposure *exposure, const Expr *pointer)
{
    const Nodes nodes = nodes_of_expr(pointer);
    FOR_EACH (const Expr, expr, nodes.expressions) {
        if (expr->kind == EXPR_LITERAL || expr->kind == EXPR_STRING || expr->kind == EXPR_CALL)
            return false;
        if (expr->kind == EXPR_VARIABLE && (!is_scalar(expr->type) || expr->variable->is_addressed) &&
            points_into(pointer, expr->variable) && !may_be_on_device(exposure, expr->variable))
            return false;
    }
    return true;
}

bool is_bulk_call(const Exposure *exposure, const Expr *call)
{
    const LibraryFunction *library = call->kind == EXPR_CALL ? find_library_function(call->function) : NULL;
    if (!library || (library->kind != LIBRARY_COPY && library->kind != LIBRARY_FILL) ||
        call->operand_count != 3)
        return false;
    const Expr *size = without_conversions(call->operands[2]);
    if (size->kind == EXPR_INTEGER && size->integer < GPCC_BULK_BYTES)
        return false;
    return is_watched(exposure, call->operands[0]) &&
           (library->kind == LIBRARY_FILL || is_watched(exposure, call->operands[1]));
}

bool is_tested_callee(const Function *function)
{
    return function->kind == FUNCTION_INDIRECT || is_in_another_file(function);
}

List targets_of_call(const Expr *call)
{
    List targets = {0};
    if (call->function->kind != FUNCTION_INDIRECT)
        return targets;
    const List stand_ins = possible_callees(call, &(List){0});
    FOR_EACH (const Variable, stand_in, stand_ins)
        if (stand_in->function->body)
            list_append(&targets, stand_in->function);
    return targets;
}
