/* Frees a statement from its place in the nest. Whatever the trace knows as a function of the coordinates,
   such as an index, a running pointer or a whole address, is written as that function. What the host loads
   for the nest becomes an input. */
#include "ir/build.h"
#include "ir/walk.h"
#include "schedule/model.h"
#include "support/arena.h"
#include "symbolic/host_value.h"

typedef struct {
    Model *model;
    Statement *statement;
    Map is_gone; /* of the nest's nodes */
    bool has_failed;
} Rewrite;

bool is_variable_of_nest(const Object *object)
{
    return object->variable && object->variable->storage != STORAGE_CONSTANT &&
           (object->kind == OBJECT_LOCAL || is_scalar(object->variable->type));
}

static bool is_array(const Object *object)
{
    return object->kind == OBJECT_POINTEE ||
           (object->kind == OBJECT_VARIABLE && object->variable->type->kind == TYPE_ARRAY);
}

Buffer *buffer_of(Model *model, const Object *object)
{
    const Input *known = map_get(&model->input_of, object);
    if (known)
        return known->buffer;
    const Variable *base = object->base->variable;
    const Type *element = innermost_element(base->type->element);
    Input *address = new_input(model, base->name, pointer_type(element));
    address->buffer = NEW(Buffer);
    *address->buffer = (Buffer){.kind = BUFFER_ARRAY, .object = object, .address = address};
    map_put(&model->input_of, object, address);
    return address->buffer;
}

static Expr *pointer_at(Model *model, const Buffer *buffer, const Loop *loop, Polynomial offset,
                        const Type *pointer)
{
    const long size = pointer->element->size;
    const bool is_whole = size > 0 && content(offset) % size == 0;
    Expr *base = new_convert(new_reference(buffer->address->variable),
                             is_whole ? pointer : pointer_type(integer_type(1, true)));
    if (is_zero(offset))
        return new_convert(base, pointer);
    Polynomial remainder;
    const Polynomial distance = is_whole ? divide(offset, constant(size), &remainder) : offset;
    return new_convert(new_offset(base, expression_of(model, loop, distance)), pointer);
}

Expr *element_at(Model *model, const Buffer *buffer, const Loop *loop, Polynomial offset, const Type *type)
{
    return new_dereference(pointer_at(model, buffer, loop, offset, pointer_type(type)));
}

/* NULL unless the coordinates and the inputs give the value that the access reads. */
static Expr *known_value(const Rewrite *rewrite, const Access *read)
{
    Model *model = rewrite->model;
    const Loop *loop = rewrite->statement->loop;
    const Value *value = read->value;
    if (read->type->kind == TYPE_POINTER) {
        const Target *target = value->targets.count == 1 && !value->is_wild ? value->targets.items[0] : NULL;
        if (!target || target->when != always() || !is_array(target->object) ||
            !is_determined(loop, target->offset))
            return NULL;
        return pointer_at(model, buffer_of(model, target->object), loop, target->offset, read->type);
    }
    if (is_integer(read->type) && read->type->size <= (long)sizeof(long) &&
        is_determined(loop, value->number))
        return new_convert(expression_of(model, loop, value->number), read->type);
    const Symbol *symbol = as_symbol(value->number);
    if (!read->is_hoisted || !is_scalar(read->type) || !symbol || symbol->variable->type != read->type)
        return NULL;
    return new_reference(input_for(model, symbol, symbol->variable->name, new_reference(symbol->variable)));
}

static bool is_plain_element(const Access *access)
{
    for (const Path *path = access->path; path; path = path->outer)
        if (path->field->bit_width || path->record->alignment < access->type->alignment)
            return false;
    return is_array(access->object) && !access->is_hoisted && !access->is_ambiguous &&
           access->type == access->node->type && is_arithmetic(access->type);
}

static void replace(Rewrite *rewrite, const Expr *original, Expr *replacement)
{
    Expr *copy = map_get(&rewrite->statement->nodes, original);
    replacement->location = original->location;
    *copy = *replacement;
    const Nodes nodes = nodes_of_expr(original);
    FOR_EACH (const Expr, node, nodes.expressions)
        map_put(&rewrite->is_gone, node, node);
}

static void rewrite_node(Rewrite *rewrite, const Expr *node)
{
    Model *model = rewrite->model;
    const Loop *loop = rewrite->statement->loop;
    const List *accesses = map_get(&model->accesses_at, node);
    const Access *access = accesses && !has_side_effects(node) ? accesses->items[0] : NULL;
    const bool is_only_read = access && accesses->count == 1 && !access->is_write && !access->is_ambiguous;
    const bool is_followed = is_only_read && (access->is_hoisted || node->kind == EXPR_VARIABLE);
    Expr *value = is_followed ? known_value(rewrite, access) : NULL;
    const Expr *named = node->kind == EXPR_DECAY ? node->operands[0] : node;
    if (value) {
        replace(rewrite, node, value);
    } else if (access && is_plain_element(access) && is_determined(loop, access->offset)) {
        replace(rewrite, node,
                element_at(model, buffer_of(model, access->object), loop, access->offset, access->type));
        map_put(&rewrite->is_gone, node, NULL);
    } else if (named->kind == EXPR_VARIABLE) {
        const Object *object = map_get(&model->nest->index.object_of, named->variable);
        if (object && is_array(object) && named != node)
            replace(rewrite, node,
                    pointer_at(model, buffer_of(model, object), loop, constant(0), node->type));
        else if (object && is_array(object))
            replace(rewrite, node,
                    element_at(model, buffer_of(model, object), loop, constant(0), node->variable->type));
        else if (!object && !map_get(&model->nest->code.is_local, named->variable))
            rewrite->has_failed = true;
    }
}

/* A function that is called keeps its text, so it must get everything through its parameters. */
static bool is_self_contained(const Nest *nest, const Function *function)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Expr, node, nodes.expressions)
        if (node->kind == EXPR_VARIABLE && !map_get(&nest->code.is_local, node->variable))
            return false;
    return !map_get(&nest->code.is_recursive, function);
}

bool rewrite_body(Model *model, Statement *statement)
{
    Rewrite rewrite = {.model = model, .statement = statement};
    const Nodes nodes = nodes_of_stmt(statement->body);
    statement->body = copy_stmt(statement->body, &statement->nodes);
    /* Other statements may name what this one declares. */
    FOR_EACH (const Stmt, original, nodes.statements)
        if (original->kind == STMT_DECLARE)
            ((Stmt *)map_get(&statement->nodes, original))->variable = original->variable;
    FOR_EACH (const Expr, node, nodes.expressions)
        if (node->kind == EXPR_VARIABLE)
            ((Expr *)map_get(&statement->nodes, node))->variable = node->variable;

    FOR_EACH (const Expr, node, nodes.expressions) {
        rewrite.has_failed |= node->is_volatile || node->kind == EXPR_LITERAL;
        if (!map_get(&rewrite.is_gone, node))
            rewrite_node(&rewrite, node);
    }
    FOR_EACH (const Function, function, model->nest->code.functions)
        rewrite.has_failed |= !is_self_contained(model->nest, function);
    FOR_EACH (const Access, access, model->nest->accesses) {
        if (!is_within(access->time, statement->interval) ||
            (access->node && map_get(&rewrite.is_gone, access->node)))
            continue;
        const Object *object = access->object;
        rewrite.has_failed |= access->is_hoisted || !(is_array(object) || object->kind == OBJECT_LOCAL ||
                                                      is_variable_of_nest(object));
        list_append(&statement->accesses, access);
    }
    return !rewrite.has_failed;
}
