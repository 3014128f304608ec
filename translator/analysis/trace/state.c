/* The values of slots along each path, and where paths join. */
#include <string.h>

#include "analysis/trace/tracer.h"
#include "support/arena.h"

int current_depth(const Tracer *tracer)
{
    return tracer->level ? tracer->level->depth : 0;
}

bool is_reachable(const Tracer *tracer)
{
    return tracer->state.domain != never();
}

State copy_state(const State *state)
{
    State copy = *state;
    if (state->count > 0)
        copy.contents = arena_copy(state->contents, sizeof(Content) * (size_t)state->count);
    return copy;
}

Content *content_of(State *state, const Slot *slot)
{
    if (slot->number >= state->count) {
        const int count = slot->number + slot->number / 4 + 8;
        Content *contents = NEW_ARRAY(Content, count);
        if (state->count > 0)
            memcpy(contents, state->contents, sizeof(Content) * (size_t)state->count);
        state->contents = contents;
        state->count = count;
    }
    return &state->contents[slot->number];
}

const Value *value_in(Tracer *tracer, State *state, const Slot *slot)
{
    const Value *value = content_of(state, slot)->value;
    return value ? value : first_value(tracer, slot);
}

static void merge_slot(Tracer *tracer, State *other, const Slot *slot, const Condition *comes_from_here)
{
    Content *ours = content_of(&tracer->state, slot);
    const Content *theirs = content_of(other, slot);
    if (theirs->defined_at < ours->defined_at)
        ours->defined_at = theirs->defined_at;
    if (ours->value == theirs->value)
        return;
    /* A local that one path leaves unset may as well have the other's value. */
    if (slot->object->kind == OBJECT_LOCAL && (!ours->value || !theirs->value))
        ours->value = ours->value ? ours->value : theirs->value;
    else
        ours->value = chosen_value(comes_from_here, value_in(tracer, &tracer->state, slot),
                                   value_in(tracer, other, slot));
}

void merge_state(Tracer *tracer, State *other)
{
    if (other->domain == never())
        return;
    if (!is_reachable(tracer)) {
        tracer->state = copy_state(other);
        return;
    }
    const Condition *comes_from_here = beyond(tracer->state.domain, other->domain);
    if (comes_from_here == always())
        comes_from_here = unknown_condition(tracer->symbols, current_depth(tracer));
    FOR_EACH (const Slot, slot, tracer->slots)
        merge_slot(tracer, other, slot, comes_from_here);
    tracer->state.domain = either(tracer->state.domain, other->domain);
}

static void widen_change(Tracer *tracer, Change *change, const Value *value)
{
    const List objects = objects_of(value);
    FOR_EACH (const Object, object, objects)
        tracer->has_learnt |= list_add_unique(&change->objects, object);
    FOR_EACH (const Target, target, value->targets)
        if (!is_zero(target->offset) && !change->moves_within_object)
            tracer->has_learnt = change->moves_within_object = true;
    const Sources sources = change->sources | sources_of(value->number);
    tracer->has_learnt |= sources != change->sources || (value->is_wild && !change->is_wild);
    change->sources = sources;
    change->is_wild |= value->is_wild;
}

static void note_change(Tracer *tracer, const Slot *slot, const Value *value)
{
    for (Level *level = tracer->level; level; level = level->parent) {
        /* Each iteration has its own copy of a variable that is declared inside. */
        const bool is_recursion = !level->loop;
        if (!is_recursion && slot->object->kind == OBJECT_LOCAL &&
            slot->object->declared_at >= level->whole.begin)
            continue;
        Change *change = map_get(&level->change_of, slot);
        if (!change) {
            change = NEW(Change);
            change->slot = slot;
            list_append(&level->changes, change);
            map_put(&level->change_of, slot, change);
            tracer->was_too_optimistic = true;
        }
        widen_change(tracer, change, value);
    }
}

void set_slot(Tracer *tracer, const Slot *slot, const Value *value)
{
    content_of(&tracer->state, slot)->value = value;
    note_change(tracer, slot, value);
}

void jump_to(Tracer *tracer, const void *target, const Stmt *statement)
{
    if (!is_reachable(tracer))
        return;
    Jump *jump = NEW(Jump);
    *jump = (Jump){target, statement, copy_state(&tracer->state), tracer->time++};
    list_append(&tracer->jumps, jump);
    tracer->state.domain = never();
}

void arrive_at(Tracer *tracer, const void *target)
{
    List others = {0};
    FOR_EACH (Jump, jump, tracer->jumps) {
        if (jump->target != target) {
            list_append(&others, jump);
            continue;
        }
        Refusal *refusal = &tracer->nest->refusal;
        if (tracer->level && jump->time < tracer->level->whole.begin &&
            refuse(refusal, "it jumps into a loop"))
            add_note(refusal, jump->statement->location, "enter the loop at its top instead of by this jump");
        if (jump->time < tracer->oldest_arrival)
            tracer->oldest_arrival = jump->time;
        merge_state(tracer, &jump->state);
    }
    tracer->jumps = others;
}
