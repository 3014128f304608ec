/* Blocks a loop on the host. A factorisation that takes one pivot in each round goes through all of its
   matrix every time, and has a few launches for each pivot.

   So a round takes BLOCK_LENGTH pivots, and each statement is cut where its other indices enter and leave
   that range. The search then finds by itself that the pieces no longer form one cycle: a small block on the
   diagonal, strips beside it, and a product for all the rest. */
#include "schedule/search.h"

enum {
    MAX_PIECES = 12
};

/* The points whose coordinate lies before the round's block, in it or after it, for a 'place' of -1, 0 or 1.
 */
static __isl_give isl_set *points_at(Model *model, const Part *part, const Loop *counted, int position,
                                     int place)
{
    isl_set *all = isl_set_universe(isl_set_get_space(part->domain));
    isl_pw_aff *time = isl_pw_aff_var_on_domain(isl_local_space_from_space(isl_set_get_space(all)),
                                                isl_dim_set, (unsigned)position);
    if (counted->is_falling)
        time = isl_pw_aff_neg(time);
    isl_val *length = isl_val_int_from_si(model->ctx, BLOCK_LENGTH);
    isl_pw_aff *first = isl_pw_aff_scale_val(
        isl_pw_aff_param_on_domain_id(all, id_of(model, model->iterators[0])), isl_val_copy(length));
    isl_pw_aff *end = isl_pw_aff_add_constant_val(isl_pw_aff_copy(first), length);
    isl_set *before = isl_pw_aff_lt_set(isl_pw_aff_copy(time), first);
    isl_set *after = isl_pw_aff_ge_set(time, end);
    if (place == 0)
        return isl_set_subtract(isl_set_copy(part->domain), isl_set_union(before, after));
    isl_set_free(place < 0 ? after : before);
    return isl_set_intersect(isl_set_copy(part->domain), place < 0 ? before : after);
}

static void cut(Model *model, const Part *part, const Loop *counted, int position, List *pieces)
{
    const bool is_time = position + 1 == counted->level->depth;
    for (int place = is_time ? 0 : -1; place <= (is_time ? 0 : 1); place++) {
        isl_set *points = isl_set_coalesce(points_at(model, part, counted, position, place));
        if (isl_set_is_empty(points) != isl_bool_false)
            isl_set_free(points);
        else if (position > 0)
            cut(model, new_part(part->statement, points), counted, position - 1, pieces);
        else
            list_append(pieces, new_part(part->statement, points));
    }
}

/* The part's loop that the host counts; NULL if it counts a skewed or shifted one. */
static const Loop *counted_loop(const Part *part, __isl_keep isl_map *time)
{
    isl_map *actual = isl_map_intersect_domain(isl_map_copy(time), isl_set_copy(part->domain));
    const Loop *counted = NULL;
    for (const Loop *loop = part->statement->loop; loop && !counted; loop = loop->parent) {
        isl_map *plain = time_along(part, loop);
        counted = isl_map_is_subset(actual, plain) == isl_bool_true ? loop : NULL;
        isl_map_free(plain);
    }
    isl_map_free(actual);
    return counted;
}

List cut_into_blocks(Model *model, const Node *loop)
{
    List pieces = {0};
    FOR_EACH (const Part, part, loop->cycle) {
        const Loop *counted = counted_loop(part, loop->times.items[part_index]);
        if (!counted)
            return (List){0};
        cut(model, part, counted, part->statement->coordinates.count - 1, &pieces);
    }
    if (pieces.count <= loop->cycle.count || pieces.count > MAX_PIECES || find_components(&pieces).count == 1)
        return (List){0};
    return pieces;
}
