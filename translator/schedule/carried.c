/* Variables that pass a value from one iteration of the marked loop to the next. They live in a record that
   goes to the device before the first step, and comes back after the last.

   If every iteration sets the variable anew, it gets an element for each, and a read that comes before that
   takes the element of the iteration before. So 'previous = x[i]' orders two statements, but not the loop. */
#include "ir/build.h"
#include "schedule/model.h"
#include "support/arena.h"
#include "symbolic/host_value.h"

static Buffer *carried_buffer(Model *model, const Object *object)
{
    Buffer *buffer = new_buffer(model, BUFFER_CARRIED, object, object->variable->type, 0);
    list_append(&model->carried, buffer);
    return buffer;
}

/* The first write, if it and every other access are directly in the loop, and it always happens. */
static const Access *find_renewal(const Model *model, const List *accesses, const Level *root)
{
    const Access *renewal = NULL;
    FOR_EACH (const Access, access, *accesses) {
        if (access->level != root || statement_at(model, access->time)->loop->level != root)
            return NULL;
        renewal = !renewal && access->is_write ? access : renewal;
    }
    return renewal && renewal->domain == root->domain && !renewal->is_partial ? renewal : NULL;
}

static __isl_give isl_set *extreme_point(__isl_keep isl_set *points, bool is_greatest)
{
    return (is_greatest ? isl_set_lexmax : isl_set_lexmin)(isl_set_copy(points));
}

/* The read becomes 'i == first ? initial : elements[i - 1]'. */
static void read_previous(Model *model, Statement *statement, Reference *read, __isl_keep isl_set *iterations)
{
    const Loop *loop = statement->loop;
    const Object *object = read->buffer->object;
    const int back = loop->is_falling ? 1 : -1;
    read->subscripts.items[0] = new_binary(OP_ADD, read->subscripts.items[0], new_long(back));
    read->elements = isl_map_intersect_range(
        isl_map_apply_range(read->elements,
                            isl_map_read_from_str(model->ctx, format("{ [a] -> [a + %d] }", back))),
        isl_set_copy(iterations));
    read->is_exact = false;
    Expr *place = read->node;
    read->node = arena_copy(place, sizeof *place);
    Expr *is_first = new_binary(OP_EQUAL, expression_of(model, loop, loop->counter), new_long(0));
    Variable *initial =
        input_for(model, object->first_value, format("first_%s", object->name), initial_value(object));
    *place = *new_conditional(is_first, new_reference(initial), read->node);
}

static void keep_last_value(Model *model, const Statement *setter, Buffer *elements)
{
    Statement *statement =
        new_statement(setter->domain, setter->loop->level->whole.end, setter->location, NULL);
    statement->loop = setter->loop;
    statement->domain = extreme_point(setter->domain, !setter->loop->is_falling);
    Expr *kept = refer_to(statement, carried_buffer(model, elements->object), 0, true);
    append_stmt(statement->body, new_evaluate(new_assign(kept, refer_to(statement, elements, 0, false))));
    list_append(&model->statements, statement);
}

Expr *initial_value(const Object *object)
{
    return host_value(object->first_value->number, object->variable->type);
}

bool carry_variable(Model *model, const List *accesses, const Level *root)
{
    const Object *object = ((const Access *)accesses->items[0])->object;
    const Variable *variable = object->variable;
    if (object->kind != OBJECT_VARIABLE || !object->first_value || !is_arithmetic(variable->type) ||
        variable->is_addressed || variable->storage == STORAGE_EXTERNAL)
        return false;
    FOR_EACH (const Access, access, *accesses)
        if (!statement_at(model, access->time))
            return false;
    const Access *renewal = find_renewal(model, accesses, root);
    if (!renewal)
        return move_to_buffer(model, accesses, carried_buffer(model, object));

    Buffer *elements = new_buffer(model, BUFFER_SCALAR, object, variable->type, 1);
    const Statement *setter = statement_at(model, renewal->time);
    /* The node of an update cannot stand for two elements. */
    FOR_EACH (const Access, access, *accesses)
        if (access != renewal && access->node == renewal->node)
            return move_to_buffer(model, accesses, carried_buffer(model, object));
    if (!move_to_buffer(model, accesses, elements))
        return false;
    FOR_EACH (Statement, statement, model->statements)
        FOR_EACH (Reference, reference, statement->references)
            if (reference->buffer == elements && reference->access->time < renewal->time)
                read_previous(model, statement, reference, setter->domain);
    keep_last_value(model, setter, elements);
    return true;
}
