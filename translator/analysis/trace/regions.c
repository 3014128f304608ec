/* The regions of memory that a nest touches, and the slots in them whose values are followed. */
#include "analysis/trace/tracer.h"
#include "ir/describe.h"
#include "support/arena.h"

enum {
    MAX_SLOTS = 96 /* of one region */
};

static Region *new_region(Tracer *tracer, RegionKind kind, const char *name, const Symbol *base)
{
    Region *region = NEW(Region);
    *region = (Region){.kind = kind, .name = name, .base = base};
    list_append(&tracer->nest->regions, region);
    return region;
}

Region *region_of_variable(Tracer *tracer, Variable *variable)
{
    Nest *nest = tracer->nest;
    Region *region = map_get(&nest->region_of, variable);
    if (region)
        return region;
    const bool is_local = map_get(&nest->is_local, variable) != NULL;
    Symbol *base = new_unknown(0, 0);
    region = new_region(tracer, is_local ? REGION_LOCAL : REGION_VARIABLE, variable->name, base);
    region->variable = variable;
    if (!is_local) {
        const bool is_array = variable->type->kind == TYPE_ARRAY;
        give_variable(base, variable->name,
                      pointer_type(is_array ? variable->type->element : variable->type));
        base->region = region;
    }
    map_put(&nest->region_of, variable, region);
    return region;
}

Region *literal_region(Tracer *tracer, const Expr *string)
{
    if (!map_get(&tracer->region_by_key, string))
        map_put(&tracer->region_by_key, string,
                new_region(tracer, REGION_LOCAL, "a string", new_unknown(0, 0)));
    return map_get(&tracer->region_by_key, string);
}

static Region *pointee_region(Tracer *tracer, const Symbol *pointer, const char *name)
{
    if (!map_get(&tracer->region_by_key, pointer))
        map_put(&tracer->region_by_key, pointer, new_region(tracer, REGION_POINTEE, name, pointer));
    return map_get(&tracer->region_by_key, pointer);
}

Region *reached_region(Tracer *tracer, const Access *load)
{
    const void *link = load->path ? (const void *)load->path->field : load->type;
    const List siblings = load->region->children;
    /* A list or a tree leads back to where it came from. */
    for (Region *ancestor = load->region; ancestor; ancestor = ancestor->parent) {
        const bool is_same_kind = ancestor->first_value && ancestor->first_value->type == load->type &&
                                  load->path && load->path->record == load->type->element;
        if (ancestor->link == link || (ancestor->link && is_same_kind))
            return ancestor;
    }
    FOR_EACH (Region, child, siblings)
        if (child->link == link)
            return child;
    Region *region = new_region(tracer, REGION_REACHED, describe_access(load), new_unknown(0, 0));
    region->parent = load->region;
    region->link = link;
    region->first_value = number_value(load->type, constant(0));
    list_append(&load->region->children, region);
    return region;
}

const Symbol *load_symbol(Region *region, Polynomial offset, const Type *type, const char *name)
{
    bool is_new;
    const char *key = format("load %p %s %p", (void *)region, polynomial_key(offset), (const void *)type);
    Symbol *symbol = keyed_symbol(key, &is_new);
    if (is_new) {
        give_variable(symbol, name, type);
        symbol->region = region;
        symbol->is_load = true;
        symbol->offset = offset;
    }
    return symbol;
}

const Value *parameter_value(Tracer *tracer, Region *region, Polynomial offset, const Type *type,
                             const Path *path, const Expr *node)
{
    const char *name = region->base->variable->name;
    if (!region->variable || region->variable->type != type)
        name = path ? path->field->name : format("%s_element", name);
    const Symbol *symbol = load_symbol(region, offset, type, name);
    if (type->kind != TYPE_POINTER)
        return number_value(type, of_symbol(symbol));
    const bool is_named = node && node->type == type && node->kind != EXPR_VARIABLE;
    return pointer_to(
        type, pointee_region(tracer, symbol, is_named ? describe_expr(node) : symbol->variable->name));
}

const Value *first_value(Tracer *tracer, const Slot *slot)
{
    if (slot->region->kind == REGION_VARIABLE)
        return parameter_value(tracer, slot->region, constant(slot->offset), slot->type, slot->path, NULL);
    Value *unset = unknown_value(slot->type, current_depth(tracer), 0);
    unset->is_wild = false;
    return unset;
}

const Slot *find_slot(Tracer *tracer, Region *region, Polynomial offset, const Type *type, const Path *path)
{
    const bool is_table = region->variable && region->variable->storage == STORAGE_CONSTANT;
    if (!region->variable || is_table || !is_constant(offset) || !is_scalar(type))
        return NULL;
    const long at = constant_term(offset);
    FOR_EACH (const Slot, slot, region->slots)
        if (slot->offset == at && slot->type == type)
            return slot;
    if (region->slots.count >= MAX_SLOTS || at < 0)
        return NULL;
    Slot *slot = NEW(Slot);
    *slot = (Slot){region, at, type, path, tracer->slots.count};
    list_append(&region->slots, slot);
    list_append(&tracer->slots, slot);
    /* Stores that came earlier in this pass did not know of it. */
    tracer->was_too_hopeful |= region->accesses.count > 0;
    return slot;
}

const Slot *slot_of_variable(Tracer *tracer, Variable *variable)
{
    return find_slot(tracer, region_of_variable(tracer, variable), constant(0), variable->type, NULL);
}

Place place_of_variable(Tracer *tracer, Variable *variable)
{
    Region *region = region_of_variable(tracer, variable);
    return (Place){.pointer = pointer_to(pointer_type(variable->type), region), .type = variable->type};
}
