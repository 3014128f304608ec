#include "normalize/variable_arguments.h"

#include <string.h>

#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"

static bool calls(const Expr *expr, const char *name)
{
    return expr->kind == EXPR_CALL && expr->function->is_system && strcmp(expr->function->name, name) == 0;
}

/* From vprintf to printf. */
static void spell_out(Expr *call, const List *extra)
{
    Function *plain = arena_copy(call->function, sizeof *call->function);
    plain->name++;
    plain->is_variadic = true;
    plain->parameters.count--;
    List arguments = {0};
    for (int i = 0; i < plain->parameters.count; i++)
        list_append(&arguments, call->operands[i]);
    FOR_EACH (Variable, parameter, *extra)
        list_append(&arguments, new_reference(parameter));
    const Location location = call->location;
    *call = *new_call(plain, &arguments);
    call->location = location;
}

void fix_variable_arguments(const Expr *call)
{
    Function *function = call->function;
    List extra = {0};
    for (int i = function->parameters.count; i < call->operand_count; i++)
        list_append(&extra, new_variable("argument", call->operands[i]->type));
    list_extend(&function->parameters, &extra);
    function->is_variadic = false;

    const Nodes nodes = nodes_of_stmt(function->body);
    bool has_started = false;
    FOR_EACH (Expr, expr, nodes.expressions) {
        has_started |= calls(expr, "__builtin_va_start");
        if (calls(expr, "__builtin_va_start") || calls(expr, "__builtin_va_end"))
            *expr = *new_convert(new_integer(int_type(), 0), void_type());
        else if (has_started && (calls(expr, "vprintf") || calls(expr, "vfprintf")))
            spell_out(expr, &extra);
    }
}
