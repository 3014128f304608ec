#include "normalize/local_allocations.h"

#include <string.h>

#include "ir/build.h"
#include "ir/effects.h"
#include "ir/walk.h"

static bool is_call_of(const Expr *expr, const char *name)
{
    return expr->kind == EXPR_CALL && expr->function->is_system &&
           strcmp(plain_name(expr->function), name) == 0;
}

bool is_allocation(const Stmt *declaration)
{
    return declaration && declaration->length && declaration->name;
}

/* What the block is used as; for raw memory, a type as strictly aligned as malloc's. */
static const Type *element_type(const Type *pointer)
{
    const Type *element = pointer->kind == TYPE_POINTER ? innermost_element(pointer->element) : void_type();
    return element->size > 1 && element->kind != TYPE_UNSUPPORTED ? element
                                                                  : integer_type(2 * sizeof(long), false);
}

/* Rounded up, and at least one. */
static Expr *element_count(const Expr *call, const Type *element)
{
    Expr *bytes = new_convert(call->operands[0], long_type());
    if (call->operand_count == 2)
        bytes = new_binary(OP_MULTIPLY, bytes, new_convert(call->operands[1], long_type()));
    return new_binary(OP_ADD, new_binary(OP_DIVIDE, bytes, new_long(element->size)), new_long(1));
}

static Expr *first_element(Variable *array)
{
    return new_expr(EXPR_DECAY, pointer_type(array->type->element), 1, new_reference(array));
}

static Stmt *replace_call(Expr *call, const Type *element, const char *name)
{
    Stmt *block = new_block();
    Variable *count = declare_in(block, format("%s_count", name), element_count(call, element));
    Variable *array = new_variable(name, array_type(element, -1));
    Stmt *declaration = new_declare(array, NULL);
    declaration->length = new_reference(count);
    declaration->location = call->location;
    declaration->name = call->function->name;
    append_stmt(block, declaration);
    if (is_call_of(call, "calloc")) {
        Stmt *loop = append_counting_loop(block, "element", new_long(0), new_reference(count), new_long(1));
        Expr *zero = is_scalar(element) ? new_integer(int_type(), 0) : new_expr(EXPR_AGGREGATE, element, 0);
        append_assign(loop->body,
                      new_dereference(new_offset(first_element(array), new_reference(loop->variable))), zero);
    }
    *call = *new_expr(EXPR_BLOCK, call->type, 1, new_convert(first_element(array), call->type));
    call->statements = block;
    call->location = declaration->location;
    return declaration;
}

/* 'repeated' (of Expr) are those inside the body's loops. Elsewhere a block from 'alloca' is a plain local.
 */
static void localise(Expr *value, const char *name, const List *repeated)
{
    Expr *call = without_conversions(value);
    const bool is_on_stack = is_call_of(call, "alloca");
    if (!is_on_stack && !is_call_of(call, "malloc") && !is_call_of(call, "calloc"))
        return;
    Stmt *declaration = replace_call(call, element_type(value->type), name);
    if (is_on_stack && !list_contains(repeated, call))
        declaration->name = NULL;
}

void localise_allocations(Stmt *body)
{
    const Nodes nodes = nodes_of_stmt(body);
    List repeated = {0};
    FOR_EACH (const Stmt, statement, nodes.statements) {
        const Nodes inner = is_loop(statement) ? nodes_of_stmt(statement) : (Nodes){0};
        FOR_EACH (const Expr, expr, inner.expressions)
            if (is_call_of(expr, "alloca"))
                list_append(&repeated, expr);
    }
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_DECLARE && statement->value)
            localise(statement->value, statement->variable->name, &repeated);
    FOR_EACH (Expr, expr, nodes.expressions) {
        const Variable *target = expr->kind == EXPR_ASSIGN ? variable_of(expr->operands[0]) : NULL;
        localise(target ? expr->operands[1] : expr, target ? target->name : "allocation", &repeated);
    }
}
