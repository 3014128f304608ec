#include "residency/callbacks.h"

#include <string.h>

#include "ir/build.h"
#include "ir/effects.h"
#include "ir/walk.h"
#include "normalize/isolate.h"
#include "support/text.h"

static bool has_handler_type(const Function *function)
{
    const Variable *first = function->parameters.count > 0 ? function->parameters.items[0] : NULL;
    return function->result->kind == TYPE_VOID && first && first->type == int_type();
}

bool uses_signal_flags(const Function *function)
{
    const Nodes nodes = has_handler_type(function) ? nodes_of_stmt(function->body) : (Nodes){0};
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->is_volatile)
            return true;
    return false;
}

bool may_handle_signals(const Function *function)
{
    return uses_signal_flags(function) || (has_handler_type(function) && function->is_addressed);
}

/* Adds all that the functions call in their units and the program, and returns the expressions of them all.
 */
static List add_callees(List *functions, const List *program)
{
    List expressions = {0};
    FOR_EACH (const Function, function, *functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        list_extend(&expressions, &nodes.expressions);
        FOR_EACH (const Expr, expr, nodes.expressions)
            if (expr->kind == EXPR_CALL && find_definition(expr->function, program))
                list_add_unique(functions, find_definition(expr->function, program));
    }
    return expressions;
}

static List expressions_run_by(const Function *function, const List *program)
{
    List functions = {0};
    list_append(&functions, function);
    return add_callees(&functions, program);
}

/* Streams, names and constant tables are what handlers commonly use, and what loops do not write. */
static bool may_lead_to_array(const Expr *expr)
{
    const Type *type = expr->type;
    if (!is_lvalue(expr) || (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY))
        return false;
    const Variable *variable = variable_of(expr);
    if (!variable || variable->storage == STORAGE_AUTOMATIC || variable->initializer)
        return false;
    return type->element->kind != TYPE_RECORD || !type->element->name || !strstr(type->element->name, "FILE");
}

static bool may_touch_arrays(const Function *handler, const List *program)
{
    const List expressions = expressions_run_by(handler, program);
    Map is_message = {0};
    FOR_EACH (const Expr, expr, expressions) {
        if (expr->kind == EXPR_CALL && !expr->function->is_system &&
            !find_definition(expr->function, program))
            return true;
        const bool is_listed = expr->kind == EXPR_CALL && has_listed_effects(expr->function);
        for (int i = 0; is_listed && i < expr->operand_count; i++)
            if (argument_use(expr, i) == USE_TEXT)
                map_put(&is_message, without_conversions(expr->operands[i]), expr);
        if (may_lead_to_array(expr) && !map_get(&is_message, expr))
            return true;
    }
    return false;
}

static bool calls_one_of(const List *expressions, const char *names)
{
    FOR_EACH (const Expr, expr, *expressions)
        if (expr->kind == EXPR_CALL && is_one_of(expr->function, names))
            return true;
    return false;
}

static const char installers[] = "signal sigaction sigset bsd_signal sysv_signal __sysv_signal ";

static void add_named_functions(List *functions, const List *expressions)
{
    FOR_EACH (const Expr, expr, *expressions)
        if (expr->kind == EXPR_VARIABLE && expr->variable->function)
            list_add_unique(functions, expr->variable->function);
}

/* The IR does not show its initializer. */
static bool is_static_action(const Expr *expr)
{
    const Type *type = innermost_element(expr->type);
    return expr->kind == EXPR_VARIABLE && expr->variable->storage != STORAGE_AUTOMATIC &&
           type->kind == TYPE_RECORD && type->name && strstr(type->name, "sigaction");
}

/* Of Function: those that are passed to what may install them, or named beside a call of sigaction. */
static List installed_functions(const Unit *unit, const List *expressions, const List *program)
{
    List functions = {0}, addressed = {0};
    FOR_EACH (const Function, function, unit->functions)
        if (function->is_addressed)
            list_append(&addressed, function);
    FOR_EACH (const Expr, call, *expressions) {
        if (call->kind != EXPR_CALL)
            continue;
        const Nodes own = nodes_of_expr(call);
        List named = {0};
        add_named_functions(&named, &own.expressions);
        const Function *callee = named.count > 0 ? find_definition(call->function, program) : NULL;
        const List run = callee ? expressions_run_by(callee, program) : (List){0};
        if (is_one_of(call->function, installers) || calls_one_of(&run, installers))
            list_extend(&functions, &named);
    }
    FOR_EACH (const Function, function, unit->functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        if (!calls_one_of(&nodes.expressions, "sigaction "))
            continue;
        add_named_functions(&functions, &nodes.expressions);
        FOR_EACH (const Expr, expr, nodes.expressions)
            if (is_static_action(expr))
                list_extend(&functions, &addressed);
    }
    return functions;
}

static List expressions_of(const Unit *unit)
{
    List functions = list_copy(&unit->functions);
    return add_callees(&functions, &(List){0});
}

bool installs_handlers(const List *program)
{
    FOR_EACH (const Unit, unit, *program) {
        const List expressions = expressions_of(unit);
        if (calls_one_of(&expressions, installers))
            return true;
    }
    return false;
}

const Function *find_reading_handler(const List *program)
{
    const bool installs = installs_handlers(program);
    for (int i = 0; installs && i < program->count; i++) {
        const List expressions = expressions_of(program->items[i]);
        const List installed = installed_functions(program->items[i], &expressions, program);
        FOR_EACH (const Function, function, installed) {
            const Function *handler = find_definition(function, program);
            if (handler && has_handler_type(handler) && may_touch_arrays(handler, program))
                return handler;
        }
    }
    return NULL;
}

void remark_on_handler(const Function *handler)
{
    remark(handler->location,
           "no data stays on the device between loops, since the signal handler '%s' may look at an "
           "array at any moment; let it set a 'volatile sig_atomic_t' flag, and test that between loops",
           handler->name);
}

bool starts_threads(const Unit *unit)
{
    const List expressions = expressions_of(unit);
    return calls_one_of(&expressions, "pthread_create thrd_create pthread_cancel ");
}

List allocator_functions(const Unit *unit)
{
    static const char wrapped[] = "__wrap_";
    static const char names[] =
        " malloc calloc realloc reallocarray free aligned_alloc posix_memalign memalign ";
    List functions = {0};
    FOR_EACH (const Function, function, unit->functions) {
        const size_t skipped = strncmp(function->name, wrapped, strlen(wrapped)) == 0 ? strlen(wrapped) : 0;
        if (!function->is_static && strstr(names, format(" %s ", function->name + skipped)))
            list_append(&functions, function);
    }
    (void)add_callees(&functions, &(List){0});
    return functions;
}
