/* A callee that uses a global, or anything else of the procedure's, gets it as a parameter. */
#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "lower/lowering.h"
#include "support/arena.h"

typedef struct {
    Nodes nodes;
    List needed;   /* of Variable */
    Map stand_ins; /* from each of those to the function's parameter */
} Callee;

static bool gather_from_calls(Callee *callee, const Map *callees)
{
    bool has_grown = false;
    FOR_EACH (const Expr, node, callee->nodes.expressions) {
        const Callee *inner = node->kind == EXPR_CALL ? map_get(callees, node->function) : NULL;
        if (inner)
            FOR_EACH (const Variable, variable, inner->needed)
                has_grown |= list_add_unique(&callee->needed, variable);
    }
    return has_grown;
}

/* 'caller' is NULL for the procedure itself. */
static void pass_on(const Nodes *nodes, const Callee *caller, const Map *callees, const List *variables)
{
    FOR_EACH (Expr, node, nodes->expressions) {
        Variable *stand_in =
            caller && node->kind == EXPR_VARIABLE ? map_get(&caller->stand_ins, node->variable) : NULL;
        if (stand_in)
            *node = list_contains(variables, node->variable) ? *new_dereference(new_reference(stand_in))
                                                             : *new_reference(stand_in);
        const Callee *callee = node->kind == EXPR_CALL ? map_get(callees, node->function) : NULL;
        if (!callee)
            continue;
        List arguments = {0};
        for (int i = 0; i < node->operand_count; i++)
            list_append(&arguments, node->operands[i]);
        FOR_EACH (Variable, variable, callee->needed) {
            Expr *argument = new_reference(caller ? map_get(&caller->stand_ins, variable) : variable);
            list_append(&arguments,
                        !caller && list_contains(variables, variable) ? new_address(argument) : argument);
        }
        node->operands = (Expr **)arguments.items;
        node->operand_count = arguments.count;
    }
}

static bool needs_status(const Expr *node)
{
    const LibraryFunction *library = node->kind == EXPR_CALL ? find_library_function(node->function) : NULL;
    return library && library->kind == LIBRARY_PRINT;
}

void lift_variables(Lowering *lowering, Stmt *body, const List *values, const List *variables)
{
    Map callees = {0};
    FOR_EACH (const Function, function, lowering->code.functions) {
        Callee *callee = NEW(Callee);
        callee->nodes = nodes_of_stmt(function->body);
        FOR_EACH (const Expr, node, callee->nodes.expressions) {
            if (node->kind == EXPR_VARIABLE &&
                (list_contains(values, node->variable) || list_contains(variables, node->variable)))
                list_add_unique(&callee->needed, node->variable);
            if (needs_status(node))
                list_add_unique(&callee->needed,
                                argument_reference(lowering, ARGUMENT_STATUS, NULL)->variable);
        }
        map_put(&callees, function, callee);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int i = lowering->code.functions.count - 1; i >= 0; i--)
            has_grown |= gather_from_calls(map_get(&callees, lowering->code.functions.items[i]), &callees);
    }
    FOR_EACH (Function, function, lowering->code.functions) {
        Callee *callee = map_get(&callees, function);
        FOR_EACH (const Variable, variable, callee->needed) {
            Variable *parameter =
                new_variable(variable->name, list_contains(variables, variable) ? pointer_type(variable->type)
                                                                                : variable->type);
            map_put(&callee->stand_ins, variable, parameter);
            list_append(&function->parameters, parameter);
        }
        pass_on(&callee->nodes, callee, &callees, variables);
    }
    const Nodes nodes = nodes_of_stmt(body);
    pass_on(&nodes, NULL, &callees, variables);
}
