#include "normalize/large_locals.h"

#include "ir/build.h"
#include "ir/walk.h"

enum {
    /* Below this the stack is better, since a GPU interleaves its threads' stacks. It takes 9 GB of an H100.
     */
    FRAME_BYTES = 32 << 10,
    LEAST_MOVED_BYTES = 1 << 10
};

static Nodes nodes_of_code(const Code *code)
{
    Nodes all = nodes_of_stmt(code->root);
    FOR_EACH (const Function, function, code->functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        list_extend(&all.statements, &nodes.statements);
        list_extend(&all.expressions, &nodes.expressions);
    }
    return all;
}

/* Of Variable: the largest ones, until the rest fit in a frame. */
static List find_largest(const List *statements)
{
    List candidates = {0};
    long bytes = 0;
    FOR_EACH (const Stmt, statement, *statements)
        if (statement->kind == STMT_DECLARE && statement->variable->type->size >= LEAST_MOVED_BYTES) {
            list_append(&candidates, statement->variable);
            bytes += statement->variable->type->size;
        }
    List large = {0};
    while (bytes > FRAME_BYTES) {
        const Variable *largest = list_last(&candidates);
        FOR_EACH (const Variable, variable, candidates)
            largest = variable->type->size > largest->type->size ? variable : largest;
        candidates.items[list_find(&candidates, largest)] = list_last(&candidates);
        candidates.count--;
        list_append(&large, largest);
        bytes -= largest->type->size;
    }
    return large;
}

static Expr *first_element(Variable *array)
{
    return element_of(new_reference(array), new_long(0));
}

static void wrap_in_array(const Nodes *nodes, Variable *record)
{
    record->type = array_type(record->type, 1);
    FOR_EACH (Expr, node, nodes->expressions)
        if (node->kind == EXPR_VARIABLE && node->variable == record) {
            const Location location = node->location;
            *node = *first_element(record);
            node->location = location;
        }
}

static void append_clearing(Stmt *block, Expr *place)
{
    if (is_scalar(place->type)) {
        append_assign(block, place, new_integer(int_type(), 0));
    } else if (place->type->kind == TYPE_ARRAY) {
        const Stmt *loop =
            append_counting_loop(block, "element", new_long(0), new_long(place->type->length), new_long(1));
        append_clearing(loop->body, element_of(place, new_reference(loop->variable)));
    } else if (place->type->size < LEAST_MOVED_BYTES) {
        append_assign(block, place, new_expr(EXPR_AGGREGATE, place->type, 0));
    } else {
        FOR_EACH (const Field, field, place->type->fields)
            if (field->type->size > 0)
                append_clearing(block, new_member(copy_expr(place, NULL), field));
    }
}

/* Part by part, since the whole value would be built on the stack. */
static void append_parts(Stmt *block, Expr *place, Expr *value)
{
    if (value->kind != EXPR_AGGREGATE || value->type->kind == TYPE_COMPLEX) {
        append_assign(block, place, value);
        return;
    }
    const Type *type = value->type;
    for (int i = 0; i < value->operand_count; i++) {
        if (!value->operands[i])
            continue;
        Expr *whole = copy_expr(place, NULL);
        Expr *part = type->kind == TYPE_ARRAY
                         ? element_of(whole, new_long(i))
                         : new_member(whole, type->is_union ? value->field : type->fields.items[i]);
        append_parts(block, part, value->operands[i]);
    }
}

static Stmt *take_initializer(Stmt *declaration)
{
    Stmt *block = new_block();
    block->location = declaration->location;
    Variable *variable = declaration->variable;
    Expr *value = declaration->value;
    Expr *place = value->type == variable->type ? new_reference(variable) : first_element(variable);
    if (value->kind == EXPR_AGGREGATE)
        append_clearing(block, copy_expr(place, NULL));
    append_parts(block, place, value);
    declaration->value = NULL;
    return block;
}

void prepare_large_locals(Code *code)
{
    const Nodes nodes = nodes_of_code(code);
    const List large = find_largest(&nodes.statements);
    if (large.count == 0)
        return;
    FOR_EACH (Variable, variable, large)
        if (variable->type->kind != TYPE_ARRAY)
            wrap_in_array(&nodes, variable);
    FOR_EACH (Stmt, parent, nodes.statements) {
        List children = {0};
        FOR_EACH (Stmt, child, parent->children) {
            list_append(&children, child);
            if (child->kind == STMT_DECLARE && child->value && list_contains(&large, child->variable))
                list_append(&children, take_initializer(child));
        }
        parent->children = children;
    }
}

List find_large_locals(const Code *code)
{
    const Nodes nodes = nodes_of_code(code);
    return find_largest(&nodes.statements);
}
