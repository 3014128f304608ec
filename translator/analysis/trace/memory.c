/* Records loads and stores, and follows the values that they move. */
#include <stdint.h>

#include "analysis/trace/tracer.h"
#include "ir/describe.h"
#include "support/arena.h"

static Access *record(Tracer *tracer, const Place *place, const Target *target, bool is_write)
{
    Access *access = NEW(Access);
    const Expr *written_as = place->node ? place->node : place->argument;
    *access = (Access){
        .object = target->object,
        .offset = target->offset,
        .size = place->type->size,
        .type = place->type,
        .path = target->path,
        .via = target->via,
        .dimensions = target->dimensions,
        .is_write = is_write,
        .is_ambiguous = place->pointer->targets.count > 1,
        .domain = both(tracer->state.domain, target->when),
        .level = tracer->level,
        .time = tracer->time++,
        .node = place->node,
        .pointer = place->argument,
        .location = written_as ? written_as->location : tracer->nest->code.original->location,
    };
    list_append(&target->object->accesses, access);
    list_append(&tracer->nest->accesses, access);
    return access;
}

static void check_pointer(Tracer *tracer, const Place *place)
{
    const Expr *node = place->node ? place->node : place->argument;
    Refusal *refusal = &tracer->nest->refusal;
    if (!node || !place->pointer->is_wild ||
        !refuse(refusal, "it is not known what '%s' points into", describe_expr(node)))
        return;
    add_note(refusal, node->location, "this pointer was made from an integer, or copied as bytes");
    add_note(refusal, node->location, "derive it from another pointer by adding an offset");
}

static int defined_at(Tracer *tracer, const Access *read)
{
    /* A read is defined if slots cover all its bytes, as in a struct that was set member by member. */
    const List members = scalar_members(read->type, read->path);
    int earliest = members.count > 0 ? read->time : 0;
    FOR_EACH (const Member, member, members) {
        const Slot *slot = find_slot(tracer, read->object, add_constant(read->offset, member->offset),
                                     member->type, member->path);
        const int time = slot ? content_of(&tracer->state, slot)->defined_at : 0;
        earliest = time < earliest ? time : earliest;
    }
    return earliest;
}

static Value *loaded_value(Tracer *tracer, Access *read, LoadKind kind)
{
    const Polynomial via = read->via ? read->via->value->number : constant(0);
    const bool is_placed = read->object->kind != OBJECT_REACHED || read->via;
    Symbol *symbol = NULL;
    if (kind != LOAD_CHANGING && is_placed &&
        (read->object->kind != OBJECT_LOCAL || read->object->declared_at == 0))
        symbol = unknown_function(tracer->symbols,
                                  format("load %p %p", (void *)read->object, (const void *)read->type),
                                  read->offset, via);
    else
        symbol =
            new_unknown(tracer->symbols, current_depth(tracer), sources_of(read->offset) | sources_of(via));
    if (read->object->kind == OBJECT_LOCAL && read->object->declared_at > 0)
        symbol->sources = ~(Sources)0;
    limit_to_type(symbol, read->type);
    Value *value = number_value(read->type, of_symbol(symbol));
    if (read->type->kind != TYPE_POINTER)
        return value;

    const List *stored = &read->object->stored;
    const bool may_be_stored = kind == LOAD_CHANGING || read->object->kind == OBJECT_LOCAL;
    if (read->object->kind != OBJECT_LOCAL) {
        read->leads_to = reached_object(tracer, read);
        const Condition *when =
            may_be_stored && stored->count > 0 ? unknown_condition(tracer->symbols, symbol->depth) : always();
        const Target target = {.object = read->leads_to, .when = when, .via = read};
        list_append(&value->targets, arena_copy(&target, sizeof target));
    }
    if (may_be_stored)
        add_vague_targets(value, stored, symbol->depth, symbol->sources);
    value->is_wild = may_be_stored && read->object->holds_wild_pointers;
    return value;
}

static const Value *read_scalar(Tracer *tracer, Access *read, LoadKind kind)
{
    const Slot *slot = find_slot(tracer, read->object, read->offset, read->type, read->path);
    if (slot && kind != LOAD_STABLE) {
        const Content *content = content_of(&tracer->state, slot);
        read->defined_at = content->defined_at;
        /* The kernel would read a host address where the value is a device address. */
        const bool is_pointer_in_memory = read->type->kind == TYPE_POINTER &&
                                          read->object->kind == OBJECT_VARIABLE && !read->is_hoisted &&
                                          read->object->variable->type != read->type;
        const Value *value = value_in(tracer, &tracer->state, slot);
        if (is_pointer_in_memory)
            let_escape(value);
        return value;
    }
    if (read->is_hoisted)
        return parameter_value(tracer, read->object, read->offset, read->type, read->path, read->node);
    return loaded_value(tracer, read, kind);
}

static const Value *read_aggregate(Tracer *tracer, Access *read, LoadKind kind)
{
    Value *value = loaded_value(tracer, read, kind);
    const List members = scalar_members(read->type, read->path);
    read->defined_at = defined_at(tracer, read);
    FOR_EACH (const Member, member, members) {
        Access *part = arena_copy(read, sizeof *read);
        part->offset = add_constant(read->offset, member->offset);
        part->type = member->type;
        part->size = member->type->size;
        part->path = member->path;
        part->node = part->pointer = NULL;
        part->value = read_scalar(tracer, part, kind);
        list_append(&value->members, part->value);
        if (part->leads_to) {
            list_append(&read->object->accesses, part);
            list_append(&tracer->nest->accesses, part);
        }
    }
    if (members.count == 0 && contains_pointer(read->type)) {
        value->is_wild = true;
        FOR_EACH (Object, object, read->object->stored)
            object->escapes = true;
    }
    return value;
}

static bool can_hoist(const Nest *nest, const Access *read, const Place *place)
{
    const ObjectKind kind = read->object->kind;
    if (nest->rules.is_step && kind == OBJECT_POINTEE)
        return false;
    const bool has_value = is_scalar(read->type) || scalar_members(read->type, NULL).count > 0;
    return (kind == OBJECT_VARIABLE || kind == OBJECT_POINTEE) && is_invariant(read->offset) && has_value &&
           !read->is_ambiguous && place->node && !place->bit_field;
}

/* Whether the read happens whenever the nest's outermost loop runs at all. */
static bool is_certain(const Tracer *tracer, const Access *read)
{
    const Level *outermost = tracer->level;
    return read->domain == always() ||
           (!tracer->nest->code.is_for_host && outermost && outermost->depth == 1 && outermost->is_counted &&
            read->domain == outermost->domain);
}

/* As in 'list->items[list->count++] = item': host code reads it before anything changes. */
static bool precedes_all_writes(const Tracer *tracer, const Access *read)
{
    if (!tracer->nest->code.is_for_host || tracer->level || read->object->kind != OBJECT_POINTEE ||
        !is_integer(read->type))
        return false;
    FOR_EACH (const Access, access, tracer->nest->accesses)
        if (access->is_write && access->object->kind != OBJECT_LOCAL)
            return false;
    return true;
}

const Value *load(Tracer *tracer, Place place)
{
    check_pointer(tracer, &place);
    const void *key = place.node ? place.node : place.argument;
    const LoadKind kind = key ? (LoadKind)(intptr_t)map_get(&tracer->load_kinds, key) : LOAD_CHANGING;
    const Value *result = NULL;
    FOR_EACH (const Target, target, place.pointer->targets) {
        if (both(tracer->state.domain, target->when) == never())
            continue;
        Access *read = record(tracer, &place, target, false);
        read->is_hoisted = (kind == LOAD_INVARIANT || precedes_all_writes(tracer, read)) &&
                           can_hoist(tracer->nest, read, &place);
        read->value =
            is_scalar(place.type) ? read_scalar(tracer, read, kind) : read_aggregate(tracer, read, kind);
        if (read->is_hoisted && is_certain(tracer, read) && as_symbol(read->value->number))
            map_put(&tracer->nest->values.is_certain, as_symbol(read->value->number), read);
        result = result ? chosen_value(target->when, read->value, result) : read->value;
    }
    if (!result) {
        Value *nothing = unknown_value(tracer->symbols, place.type, current_depth(tracer), 0);
        nothing->is_wild = false;
        result = nothing;
    }
    if (!place.bit_field)
        return result;
    Symbol *bits = unknown_function(tracer->symbols, format("bits %p", (const void *)place.bit_field),
                                    result->number, constant(0));
    return number_value(place.bit_field->type, of_symbol(bits));
}

/* The part of a written value that fills the slot exactly, or NULL. */
static const Value *part_for_slot(const Access *write, const Slot *slot)
{
    if (!is_constant(write->offset) || write->is_partial)
        return NULL;
    const long inner = slot->offset - constant_term(write->offset);
    if (inner == 0 && slot->type == write->type)
        return write->value;
    const List members = scalar_members(write->type, NULL);
    if (members.count == write->value->members.count)
        FOR_EACH (const Member, member, members)
            if (member->offset == inner && member->type == slot->type)
                return write->value->members.items[member_index];
    return NULL;
}

static const Value *overwritten_value(Tracer *tracer, const Access *write, const Slot *slot)
{
    const Value *old = value_in(tracer, &tracer->state, slot);
    const Sources sources = sources_of(write->value->number) | sources_of(old->number);
    Value *value = unknown_value(tracer->symbols, slot->type, current_depth(tracer), sources);
    if (slot->type->kind == TYPE_POINTER) {
        List objects = objects_of(old);
        FOR_EACH (const Object, object, slot->object->stored)
            list_add_unique(&objects, object);
        add_vague_targets(value, &objects, current_depth(tracer), sources);
        value->is_wild = old->is_wild || slot->object->holds_wild_pointers;
    }
    return value;
}

static void update_slots(Tracer *tracer, const Access *write, const Condition *when)
{
    const List members = scalar_members(write->type, write->path);
    (void)find_slot(tracer, write->object, write->offset, write->type, write->path);
    if (write->type->kind == TYPE_RECORD)
        FOR_EACH (const Member, member, members)
            (void)find_slot(tracer, write->object, add_constant(write->offset, member->offset), member->type,
                            member->path);

    FOR_EACH (const Slot, slot, write->object->slots) {
        const Access place = {.offset = constant(slot->offset), .size = slot->type->size, .path = slot->path};
        if (are_apart(write, &place))
            continue;
        const Value *value = part_for_slot(write, slot);
        if (!value)
            value = overwritten_value(tracer, write, slot);
        set_slot(tracer, slot,
                 when == always() ? value
                                  : chosen_value(when, value, value_in(tracer, &tracer->state, slot)));
        const long inner = slot->offset - constant_term(write->offset);
        const bool is_covered =
            is_constant(write->offset) && inner >= 0 && inner + slot->type->size <= write->size;
        if (is_covered && when == always() && !write->is_partial)
            content_of(&tracer->state, slot)->defined_at = write->time;
    }
}

static void note_stored_pointers(Tracer *tracer, const Access *write)
{
    Object *object = write->object;
    const List targets = objects_of(write->value);
    FOR_EACH (const Object, target, targets)
        tracer->has_learnt |= list_add_unique(&object->stored, target);
    bool is_wild = write->value->is_wild;
    FOR_EACH (const Value, member, write->value->members)
        is_wild |= member->is_wild;
    tracer->has_learnt |= is_wild && !object->holds_wild_pointers;
    object->holds_wild_pointers |= is_wild;
    /* Whether a plain pointer variable is seen after the loop is decided later. */
    const bool is_variable = object->variable && object->variable->type->kind == TYPE_POINTER;
    if (object->kind != OBJECT_LOCAL && !is_variable)
        let_escape(write->value);
}

void store(Tracer *tracer, Place place, const Value *value, Expr *cause)
{
    check_pointer(tracer, &place);
    if (place.bit_field) {
        Value *record =
            unknown_value(tracer->symbols, place.type, current_depth(tracer), sources_of(value->number));
        record->is_wild = false;
        value = record;
    }
    FOR_EACH (const Target, target, place.pointer->targets) {
        if (both(tracer->state.domain, target->when) == never())
            continue;
        Access *write = record(tracer, &place, target, true);
        write->value = value;
        write->cause = cause;
        write->is_partial = place.bit_field != NULL;
        note_stored_pointers(tracer, write);
        update_slots(tracer, write, write->is_ambiguous ? target->when : always());
    }
}

void declare(Tracer *tracer, Variable *variable, const Value *value)
{
    map_put(&tracer->nest->code.is_local, variable, variable);
    Object *object = object_of_variable(tracer, variable);
    object->declared_at = tracer->time++;
    object->declared_when = tracer->state.domain;
    FOR_EACH (const Slot, slot, object->slots)
        *content_of(&tracer->state, slot) = (Content){0};
    if (value)
        store(tracer, place_of_variable(tracer, variable), value, NULL);
}
