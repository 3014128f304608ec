/* The objects of memory that a nest touches, and the slots in them whose values are followed. */
#include "analysis/trace/tracer.h"
#include "ir/describe.h"
#include "support/arena.h"

enum {
    MAX_SLOTS = 96 /* of one object */
};

static Object *new_object(Tracer *tracer, ObjectKind kind, const char *name, const Symbol *base)
{
    Object *object = NEW(Object);
    *object = (Object){.kind = kind, .name = name, .base = base};
    list_append(&tracer->nest->objects, object);
    return object;
}

Object *object_of_variable(Tracer *tracer, Variable *variable)
{
    Nest *nest = tracer->nest;
    Object *object = map_get(&nest->index.object_of, variable);
    if (object)
        return object;
    const bool is_local = map_get(&nest->code.is_local, variable) != NULL;
    Symbol *base = new_unknown(tracer->symbols, 0, 0);
    object = new_object(tracer, is_local ? OBJECT_LOCAL : OBJECT_VARIABLE, variable->name, base);
    object->variable = variable;
    if (!is_local) {
        const bool is_array = variable->type->kind == TYPE_ARRAY;
        give_variable(base, variable->name,
                      pointer_type(is_array ? variable->type->element : variable->type));
        base->object = object;
    }
    map_put(&nest->index.object_of, variable, object);
    return object;
}

Object *literal_object(Tracer *tracer, const Expr *string)
{
    if (!map_get(&tracer->object_by_key, string))
        map_put(&tracer->object_by_key, string,
                new_object(tracer, OBJECT_LOCAL, "a string", new_unknown(tracer->symbols, 0, 0)));
    return map_get(&tracer->object_by_key, string);
}

static Object *pointee_object(Tracer *tracer, const Symbol *pointer, const char *name)
{
    if (!map_get(&tracer->object_by_key, pointer))
        map_put(&tracer->object_by_key, pointer, new_object(tracer, OBJECT_POINTEE, name, pointer));
    return map_get(&tracer->object_by_key, pointer);
}

Object *reached_object(Tracer *tracer, const Access *load)
{
    const void *link = load->path ? (const void *)load->path->field : load->type;
    const List siblings = load->object->children;
    /* A list or a tree leads back to where it came from. */
    for (Object *ancestor = load->object; ancestor; ancestor = ancestor->parent) {
        const bool is_same_kind = ancestor->first_value && ancestor->first_value->type == load->type &&
                                  load->path && load->path->record == load->type->element;
        if (ancestor->link == link || (ancestor->link && is_same_kind))
            return ancestor;
    }
    FOR_EACH (Object, child, siblings)
        if (child->link == link)
            return child;
    Object *object =
        new_object(tracer, OBJECT_REACHED, describe_access(load), new_unknown(tracer->symbols, 0, 0));
    object->parent = load->object;
    object->link = link;
    object->first_value = number_value(load->type, constant(0));
    list_append(&load->object->children, object);
    return object;
}

const Symbol *load_symbol(Object *object, Polynomial offset, const Type *type, const char *name)
{
    bool is_new;
    const char *key = format("load %p %s %p", (void *)object, polynomial_key(offset), (const void *)type);
    Symbol *symbol = keyed_symbol(object->base->table, key, &is_new);
    if (is_new) {
        give_variable(symbol, name, type);
        symbol->object = object;
        symbol->is_load = true;
        symbol->offset = offset;
    }
    return symbol;
}

const Value *parameter_value(Tracer *tracer, Object *object, Polynomial offset, const Type *type,
                             const Path *path, const Expr *node)
{
    const char *name = object->base->variable->name;
    if (!object->variable || object->variable->type != type)
        name = path ? path->field->name : format("%s_element", name);
    const Symbol *symbol = load_symbol(object, offset, type, name);
    if (type->kind != TYPE_POINTER)
        return number_value(type, of_symbol(symbol));
    const bool is_named = node && node->type == type && node->kind != EXPR_VARIABLE;
    return pointer_to(
        type, pointee_object(tracer, symbol, is_named ? describe_expr(node) : symbol->variable->name));
}

const Value *first_value(Tracer *tracer, const Slot *slot)
{
    if (slot->object->kind == OBJECT_VARIABLE)
        return parameter_value(tracer, slot->object, constant(slot->offset), slot->type, slot->path, NULL);
    Value *unset = unknown_value(tracer->symbols, slot->type, current_depth(tracer), 0);
    unset->is_wild = false;
    return unset;
}

const Slot *find_slot(Tracer *tracer, Object *object, Polynomial offset, const Type *type, const Path *path)
{
    const bool is_table = object->variable && object->variable->storage == STORAGE_CONSTANT;
    if (!object->variable || is_table || !is_constant(offset) || !is_scalar(type))
        return NULL;
    const long at = constant_term(offset);
    FOR_EACH (const Slot, slot, object->slots)
        if (slot->offset == at && slot->type == type)
            return slot;
    if (object->slots.count >= MAX_SLOTS || at < 0)
        return NULL;
    Slot *slot = NEW(Slot);
    *slot = (Slot){object, at, type, path, tracer->slots.count};
    list_append(&object->slots, slot);
    list_append(&tracer->slots, slot);
    /* Stores that came earlier in this pass did not know of it. */
    tracer->was_too_optimistic |= object->accesses.count > 0;
    return slot;
}

const Slot *slot_of_variable(Tracer *tracer, Variable *variable)
{
    return find_slot(tracer, object_of_variable(tracer, variable), constant(0), variable->type, NULL);
}

Place place_of_variable(Tracer *tracer, Variable *variable)
{
    Object *object = object_of_variable(tracer, variable);
    return (Place){.pointer = pointer_to(pointer_type(variable->type), object), .type = variable->type};
}
