/* Every two points that touch one element, with a write among them, keep their order. So each element sees
   the same operations in the same order, and gets the same bits. */
#include "schedule/model.h"

isl_map *meetings(const Reference *first, const Reference *second)
{
    return isl_map_apply_range(isl_map_copy(first->elements),
                               isl_map_reverse(isl_map_copy(second->elements)));
}

static bool is_repeat(const Statement *statement, const Reference *reference)
{
    FOR_EACH (const Reference, other, statement->references) {
        const bool is_stronger = other->is_write > reference->is_write;
        const bool is_equal = other->is_write == reference->is_write;
        if (other->buffer == reference->buffer &&
            (is_stronger || (is_equal && other_index < list_find(&statement->references, reference))) &&
            isl_map_plain_is_equal(other->elements, reference->elements) == isl_bool_true)
            return true;
    }
    return false;
}

isl_map *dependences_between(Statement *source, const Statement *sink)
{
    isl_map *pairs = map_get(&source->dependences, sink);
    if (pairs)
        return pairs;
    pairs =
        isl_map_empty(isl_space_alloc(isl_set_get_ctx(sink->domain), 0, (unsigned)source->coordinates.count,
                                      (unsigned)sink->coordinates.count));
    FOR_EACH (const Reference, first, source->references)
        FOR_EACH (const Reference, second, sink->references)
            if (first->buffer == second->buffer && (first->is_write || second->is_write) &&
                !is_repeat(source, first) && !is_repeat(sink, second))
                pairs = isl_map_union(pairs, meetings(first, second));
    if (!isl_map_plain_is_empty(pairs))
        pairs = isl_map_coalesce(isl_map_intersect(
            pairs, isl_map_lex_lt_map(isl_map_copy(source->order), isl_map_copy(sink->order))));
    map_put(&source->dependences, sink, pairs);
    return pairs;
}
