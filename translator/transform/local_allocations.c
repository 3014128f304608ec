#include "transform/local_allocations.h"

#include <string.h>

#include "ir/build.h"
#include "ir/walk.h"
#include "transform/kernel/lowering.h"

static bool is_call_of(const Expr *expr, const char *name)
{
    return expr && expr->kind == EXPR_CALL && expr->function->is_system &&
           strcmp(expr->function->name, name) == 0;
}

static bool frees(const Stmt *statement, const Variable *pointer)
{
    if (statement->kind != STMT_EXPRESSION || !is_call_of(statement->value, "free"))
        return false;
    const Expr *argument = without_conversions(statement->value->operands[0]);
    return argument->kind == EXPR_VARIABLE && argument->variable == pointer;
}

/* The position of the 'free' that ends the allocation at 'first', if nothing moves the pointer before it. */
static int find_free(const Stmt *block, int first, const Variable *pointer)
{
    for (int i = first + 1; i < block->children.count && !pointer->is_addressed; i++) {
        if (frees(block->children.items[i], pointer))
            return i;
        const Nodes nodes = nodes_of_stmt(block->children.items[i]);
        FOR_EACH (const Expr, node, nodes.expressions)
            if ((node->kind == EXPR_ASSIGN || node->kind == EXPR_UPDATE) &&
                variable_of(node->operands[0]) == pointer)
                return -1;
    }
    return -1;
}

static Expr *element_count(const Expr *call, long element_size)
{
    Expr *bytes = new_convert(call->operands[0], long_type());
    if (call->operand_count == 2)
        bytes = new_binary(OP_MULTIPLY, bytes, new_convert(call->operands[1], long_type()));
    return new_binary(OP_DIVIDE, bytes, new_long(element_size));
}

/* Appends the array's declaration, and makes the call give its address. */
static void replace_call(Stmt *block, Expr *call, const Variable *pointer)
{
    const Type *element = pointer->type->element;
    Variable *count =
        declare_in(block, format("%s_count", pointer->name), element_count(call, element->size));
    Variable *array = new_variable(pointer->name, array_type(element, -1));
    Stmt *declaration = new_declare(array, NULL);
    declaration->length = new_binary(OP_ADD, new_reference(count), new_long(1));
    declaration->location = call->location;
    append_stmt(block, declaration);
    if (is_call_of(call, "calloc")) {
        Stmt *loop = append_counting_loop(block, "element", new_long(0), new_reference(count), new_long(1));
        Expr *first = new_expr(EXPR_DECAY, pointer->type, 1, new_reference(array));
        Expr *zero = is_scalar(element) ? new_integer(int_type(), 0) : new_expr(EXPR_AGGREGATE, element, 0);
        append_assign(loop->body, new_dereference(new_offset(first, new_reference(loop->variable))), zero);
    }
    *call = *new_convert(new_expr(EXPR_DECAY, pointer->type, 1, new_reference(array)), call->type);
}

static void localise_in(Stmt *block)
{
    Stmt *rewritten = new_block();
    FOR_EACH (Stmt, statement, block->children) {
        Expr *value = statement->value;
        const bool is_assignment = statement->kind == STMT_EXPRESSION && value->kind == EXPR_ASSIGN &&
                                   value->operands[0]->kind == EXPR_VARIABLE;
        const Variable *pointer = is_assignment                     ? value->operands[0]->variable
                                  : statement->kind == STMT_DECLARE ? statement->variable
                                                                    : NULL;
        Expr *call =
            pointer && value ? without_conversions(is_assignment ? value->operands[1] : value) : NULL;
        const Type *element = call && pointer->type->kind == TYPE_POINTER ? pointer->type->element : NULL;
        const bool is_allocation = element && element->size > 0 && element->kind != TYPE_ARRAY &&
                                   (is_call_of(call, "malloc") || is_call_of(call, "calloc"));
        const int last = is_allocation ? find_free(block, statement_index, pointer) : -1;
        if (last >= 0) {
            replace_call(rewritten, call, pointer);
            *(Stmt *)block->children.items[last] = *new_block();
        }
        append_stmt(rewritten, statement);
    }
    block->children = rewritten->children;
}

void localise_allocations(Stmt *body)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (Stmt, block, nodes.statements)
        if (block->kind == STMT_BLOCK)
            localise_in(block);
}
