/* Splits index sets. If a dependence begins or ends only on a hyperplane of its statement's points, such as
   the first iteration or a pivot's row, the points before it, on it and after it become three parts. If no
   point both begins and ends one, as when an array is reversed in place, the ends become a part. */
#include <isl/constraint.h>

#include "schedule/search.h"

enum {
    MAX_CUTS = 2, /* of one part */
    MAX_PARTS = 12
};

typedef struct {
    const Part *part;
    List cuts; /* of isl_aff */
} Cutter;

static __isl_give isl_set *points_on(const Part *part, __isl_keep isl_aff *cut)
{
    return isl_set_intersect(isl_pw_aff_zero_set(isl_pw_aff_from_aff(isl_aff_copy(cut))),
                             isl_set_copy(part->domain));
}

static isl_stat add_cut(isl_constraint *equality, void *user)
{
    Cutter *cutter = user;
    isl_aff *cut = isl_constraint_get_aff(equality);
    isl_constraint_free(equality);
    isl_set *on = points_on(cutter->part, cut);
    const unsigned rank = (unsigned)cutter->part->statement->coordinates.count;
    bool is_new = isl_aff_involves_dims(cut, isl_dim_in, 0, rank) == isl_bool_true &&
                  volume_of(on) < volume_of(cutter->part->domain);
    FOR_EACH (isl_aff, known, cutter->cuts) {
        isl_set *same = points_on(cutter->part, known);
        is_new = is_new && isl_set_is_subset(on, same) == isl_bool_false;
        isl_set_free(same);
    }
    isl_set_free(on);
    if (is_new && cutter->cuts.count < MAX_CUTS)
        list_append(&cutter->cuts, cut);
    else
        isl_aff_free(cut);
    return isl_stat_ok;
}

static isl_stat add_cuts_of_piece(isl_basic_set *ends, void *user)
{
    isl_basic_set *hull = isl_basic_set_remove_divs(isl_basic_set_affine_hull(ends));
    const isl_stat status =
        isl_basic_set_is_empty(hull) ? isl_stat_ok : isl_basic_set_foreach_constraint(hull, add_cut, user);
    isl_basic_set_free(hull);
    return status;
}

static void add_if_not_empty(List *parts, const Part *whole, __isl_take isl_set *domain)
{
    if (isl_set_is_empty(domain) == isl_bool_true)
        isl_set_free(domain);
    else
        list_append(parts, new_part(whole->statement, isl_set_coalesce(domain)));
}

static List cut_along(const List *pieces, __isl_keep isl_aff *cut)
{
    List parts = {0};
    FOR_EACH (const Part, piece, *pieces) {
        isl_set *before = isl_pw_aff_pos_set(isl_pw_aff_from_aff(isl_aff_neg(isl_aff_copy(cut))));
        isl_set *after = isl_pw_aff_pos_set(isl_pw_aff_from_aff(isl_aff_copy(cut)));
        add_if_not_empty(&parts, piece, isl_set_intersect(before, isl_set_copy(piece->domain)));
        add_if_not_empty(&parts, piece, points_on(piece, cut));
        add_if_not_empty(&parts, piece, isl_set_intersect(after, isl_set_copy(piece->domain)));
    }
    return parts;
}

static List cut_out(const Part *part, __isl_take isl_set *points)
{
    List pieces = {0};
    add_if_not_empty(&pieces, part, isl_set_subtract(isl_set_copy(part->domain), isl_set_copy(points)));
    add_if_not_empty(&pieces, part, points);
    return pieces;
}

static List split_part(const Part *part, const List *cycle)
{
    isl_set *sources = isl_set_empty(isl_set_get_space(part->domain));
    isl_set *sinks = isl_set_copy(sources);
    FOR_EACH (const Part, other, *cycle) {
        sources = isl_set_union(sources, isl_map_domain(dependences_of(part, other)));
        sinks = isl_set_union(sinks, isl_map_range(dependences_of(other, part)));
    }
    List pieces = {0};
    if (isl_set_is_disjoint(sources, sinks) == isl_bool_true) {
        pieces = cut_out(part, isl_set_copy(sinks));
    } else {
        Cutter cutter = {.part = part};
        isl_set_foreach_basic_set(sources, add_cuts_of_piece, &cutter);
        isl_set_foreach_basic_set(sinks, add_cuts_of_piece, &cutter);
        list_append(&pieces, part);
        FOR_EACH (isl_aff, cut, cutter.cuts)
            pieces = cut_along(&pieces, cut);
    }
    isl_set_free(sources);
    isl_set_free(sinks);
    return pieces;
}

/* From the points of the part to its outermost coordinate. */
static __isl_give isl_map *iterations_of(const Part *part)
{
    return isl_map_project_out(isl_set_identity(isl_set_copy(part->domain)), isl_dim_out, 1,
                               (unsigned)part->statement->coordinates.count - 1);
}

/* The iterations of the marked loop that wait for others; NULL unless those others wait for none. */
static __isl_give isl_set *find_late_iterations(const List *cycle)
{
    isl_map *carried =
        isl_map_empty(isl_space_alloc(isl_set_get_ctx(((const Part *)cycle->items[0])->domain), 0, 1, 1));
    FOR_EACH (const Part, source, *cycle)
        FOR_EACH (const Part, sink, *cycle)
            carried = isl_map_union(
                carried,
                isl_map_apply_range(isl_map_apply_domain(dependences_of(source, sink), iterations_of(source)),
                                    iterations_of(sink)));
    isl_map *same = isl_map_identity(isl_map_get_space(carried));
    carried = isl_map_subtract(carried, same);
    isl_set *early = isl_map_domain(isl_map_copy(carried));
    isl_set *late = isl_map_range(carried);
    const bool are_apart =
        isl_set_is_disjoint(early, late) == isl_bool_true && isl_set_is_empty(late) == isl_bool_false;
    isl_set_free(early);
    return are_apart ? late : isl_set_free(late);
}

List split_parts(const List *cycle)
{
    List parts = {0};
    isl_set *late = cycle->count > 1 ? find_late_iterations(cycle) : NULL;
    FOR_EACH (const Part, part, *cycle) {
        const List pieces =
            late ? cut_out(part, isl_set_apply(isl_set_copy(late), isl_map_reverse(iterations_of(part))))
                 : split_part(part, cycle);
        list_extend(&parts, &pieces);
    }
    isl_set_free(late);
    return parts.count > cycle->count && parts.count <= MAX_PARTS ? parts : (List){0};
}
