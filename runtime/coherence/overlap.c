/* The analysis assumes that different arrays are apart. This checks that, wherever one of two is written.

   Most pairs are settled by their hulls, and the rest box by box. Where one box is only the extent around
   computed indices, it may be narrowed to leave out the other: the loop's range checks then test that
   guess. */
#include "coherence/footprint.h"

static bool is_reached(const struct gpcc_data *data, long array)
{
    return data->arrays[array].flags & GPCC_REACHED;
}

static bool is_allowed_alias(const Footprint *footprint, const struct gpcc_data *data, long a, long b)
{
    if (data->arrays[a].base != data->arrays[b].base || is_reached(data, a) != is_reached(data, b))
        return false;
    if (is_reached(data, a) && footprint->reach->arrays[a].signature != footprint->reach->arrays[b].signature)
        return false;
    for (long i = 0; i < data->alias_count; i++) {
        struct gpcc_alias alias = data->aliases[i];
        if ((alias.first == a && alias.second == b) || (alias.first == b && alias.second == a))
            return true;
    }
    return false;
}

static void cut(Footprint *footprint, Use *use, Range kept)
{
    kept = intersect(kept, gpcc_box_hull(&use->box));
    use->box = box_of_range(kept);
    footprint->is_narrowed = true;
}

/* The map, unlike an array's own bounds, would let a kernel reach the neighbour too. */
static bool can_narrow(const Footprint *footprint, const Use *use)
{
    return (use->flags & GPCC_UNBOUNDED) && !(footprint->arrays[use->array].flags & GPCC_MAPPED);
}

/* An extent may hold several arrays: a stack does, and so does a workspace that the program carves up. An
   unbounded use then keeps to the side of the other on which its pointer lies. */
static bool narrow(Footprint *footprint, Use *use, Use *other)
{
    if (!(use->flags & GPCC_UNBOUNDED))
        return (other->flags & GPCC_UNBOUNDED) && narrow(footprint, other, use);
    if (!can_narrow(footprint, use))
        return false;
    if (other->flags & GPCC_UNBOUNDED) {
        if (!can_narrow(footprint, other))
            return false;
        if (use->anchor >= other->anchor)
            return use->anchor != other->anchor && narrow(footprint, other, use);
        cut(footprint, use, (Range){0, other->anchor});
        cut(footprint, other, (Range){other->anchor, ADDRESS_LIMIT});
        return true;
    }
    Range hull = gpcc_box_hull(&other->box);
    if (holds(hull, use->anchor))
        return false;
    cut(footprint, use, use->anchor < hull.begin ? (Range){0, hull.begin} : (Range){hull.end, ADDRESS_LIMIT});
    return true;
}

static bool uses_conflict(Footprint *footprint, Use *a, Use *b, bool may_narrow)
{
    const long touches = GPCC_READ | GPCC_WRITE;
    if (!((a->flags | b->flags) & GPCC_WRITE) || !(a->flags & touches) || !(b->flags & touches) ||
        gpcc_box_disjoint(&a->box, &b->box))
        return false;
    gpcc_refine_use(a);
    gpcc_refine_use(b);
    return !gpcc_box_disjoint(&a->box, &b->box) && !(may_narrow && narrow(footprint, a, b));
}

static bool direct_arrays_conflict(Footprint *footprint, long a, long b, bool may_narrow)
{
    Use *uses = footprint->uses.items;
    for (size_t i = 0; i < footprint->uses.count; i++) {
        for (size_t k = 0; uses[i].array == a && k < footprint->uses.count; k++) {
            if (uses[k].array == b && uses_conflict(footprint, &uses[i], &uses[k], may_narrow))
                return true;
        }
    }
    return false;
}

static bool use_meets(const Use *use, const Ranges *set)
{
    Range hull = gpcc_box_hull(&use->box);
    for (size_t i = gpcc_ranges_find(set, hull.begin); i < set->count && overlap(set->items[i], hull); i++) {
        if (gpcc_box_meets(&use->box, set->items[i]))
            return true;
    }
    return false;
}

/* Keeps the use to the gap of the set in which its pointer lies. */
static bool narrow_to_gap(Footprint *footprint, Use *use, const Ranges *set)
{
    const size_t next = gpcc_ranges_find(set, use->anchor);
    if (!can_narrow(footprint, use) || (next < set->count && holds(set->items[next], use->anchor)))
        return false;
    cut(footprint, use,
        (Range){next > 0 ? set->items[next - 1].end : 0,
                next < set->count ? set->items[next].begin : ADDRESS_LIMIT});
    return true;
}

static bool conflicts_with_reached(Footprint *footprint, long array, const Reached *reached, bool may_narrow)
{
    for (size_t i = 0; i < footprint->uses.count; i++) {
        Use *use = &footprint->uses.items[i];
        const Ranges *set = use->flags & GPCC_WRITE ? &reached->touched : &reached->written;
        if (use->array == array && (use->flags & (GPCC_READ | GPCC_WRITE)) && use_meets(use, set) &&
            !(may_narrow && narrow_to_gap(footprint, use, set)))
            return true;
    }
    return false;
}

static bool arrays_conflict(Footprint *footprint, const struct gpcc_data *data, long a, long b,
                            bool may_narrow)
{
    if (!is_reached(data, a) && !is_reached(data, b)) {
        const Hull *left = &footprint->hulls.items[a], *right = &footprint->hulls.items[b];
        return (overlap(left->written, right->touched) || overlap(left->touched, right->written)) &&
               !is_allowed_alias(footprint, data, a, b) &&
               direct_arrays_conflict(footprint, a, b, may_narrow);
    }
    if (!footprint->reach || is_allowed_alias(footprint, data, a, b))
        return false;
    const Reached *left = &footprint->reach->arrays[a], *right = &footprint->reach->arrays[b];
    if (!is_reached(data, a))
        return conflicts_with_reached(footprint, a, right, may_narrow);
    if (!is_reached(data, b))
        return conflicts_with_reached(footprint, b, left, may_narrow);
    return !footprint->reach->is_tested && (gpcc_ranges_share(&left->written, &right->touched) ||
                                            gpcc_ranges_share(&left->touched, &right->written));
}

Conflict gpcc_find_conflict(Footprint *footprint, const struct gpcc_data *data, bool may_narrow)
{
    for (long a = 0; a < data->array_count; a++) {
        const struct gpcc_array *array = &data->arrays[a];
        if ((array->flags & (GPCC_DISTINCT | GPCC_MARKED)) == GPCC_DISTINCT && footprint->reach &&
            footprint->reach->arrays[a].overlaps_itself)
            return (Conflict){array->name, array->name};
        for (long b = a + 1; b < data->array_count; b++) {
            if (arrays_conflict(footprint, data, a, b, may_narrow))
                return (Conflict){array->name, data->arrays[b].name};
        }
    }
    if (footprint->reach)
        footprint->reach->is_tested = true;
    if (footprint->is_narrowed)
        gpcc_measure_hulls(footprint);
    return (Conflict){0};
}
