/* Linear functions of a tile's coordinates, as expressions. */
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/tiling.h"

int length_of(const Tiles *tiles, Side side)
{
    return side == SIDE_DEPTH ? tiles->depth : tiles->threads[side] * tiles->shares[side];
}

Expr *times(Expr *value, long factor)
{
    return factor == 1 ? value : new_binary(OP_MULTIPLY, value, new_integer(value->type, factor));
}

Expr *coordinate_at(const Tiling *tiling, const Spot *spot, Side side)
{
    Expr *corner = new_reference(tiling->corner[side]);
    return spot->along[side] ? new_binary(OP_ADD, corner, copy_expr(spot->along[side], NULL)) : corner;
}

Expr *value_at_spot(const Tiling *tiling, const Linear *linear, const Spot *spot, const char *name)
{
    Expr *sum = is_zero(linear->offset)
                    ? NULL
                    : host_number(tiling->lowering, linear->offset, format("%s_origin", name));
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!moves_along(linear, side))
            continue;
        Expr *term = new_convert(coordinate_at(tiling, spot, side), long_type());
        if (!are_equal(linear->factors[side], constant(1)))
            term = new_binary(OP_MULTIPLY, term,
                              host_number(tiling->lowering, linear->factors[side], format("%s_pitch", name)));
        sum = sum ? new_binary(OP_ADD, sum, term) : term;
    }
    return sum ? sum : new_long(0);
}

Expr *conjoin(Expr *left, Expr *right)
{
    return left && right ? new_binary(OP_AND, left, right) : left ? left : right;
}

static Expr *meets(const Tiling *tiling, const Linear *limit, const Spot *spot)
{
    return new_binary(OP_GREATER_EQUAL, value_at_spot(tiling, limit, spot, "limit"), new_long(0));
}

Expr *meets_limits(const Tiling *tiling, const List *limits, const Spot *spot)
{
    Expr *test = NULL;
    FOR_EACH (const Linear, limit, *limits)
        test = conjoin(test, meets(tiling, limit, spot));
    return test;
}

/* The corner of the tile at which the limit is greatest, with a 'sign' of 1, or least. */
static Spot extreme_corner(const Tiling *tiling, const Linear *limit, int sign)
{
    Spot corner = {0};
    for (int side = 0; side < SIDE_COUNT; side++)
        if (factor_of(limit, side) * sign > 0 && length_of(tiling->tiles, side) > 1)
            corner.along[side] = new_int(length_of(tiling->tiles, side) - 1);
    return corner;
}

Expr *tile_meets_limits(const Tiling *tiling, const List *limits)
{
    Expr *test = NULL;
    FOR_EACH (const Linear, limit, *limits) {
        const Spot corner = extreme_corner(tiling, limit, -1);
        test = conjoin(test, meets(tiling, limit, &corner));
    }
    return test;
}

void narrow_depths(const Tiling *tiling, const List *limits, const Spot *spot, Expr **first, Expr **end)
{
    Expr *runs = NULL;
    FOR_EACH (const Linear, limit, *limits) {
        Linear rest = *limit;
        rest.factors[SIDE_DEPTH] = constant(0);
        const Spot where = spot ? *spot : extreme_corner(tiling, &rest, 1);
        Expr *value = value_at_spot(tiling, &rest, &where, "limit");
        if (factor_of(limit, SIDE_DEPTH) > 0)
            *first = new_binary(OP_MAXIMUM, *first, new_unary(OP_NEGATE, value));
        else if (factor_of(limit, SIDE_DEPTH) < 0)
            *end = new_binary(OP_MINIMUM, *end, new_binary(OP_ADD, value, new_long(1)));
        else
            runs = conjoin(runs, meets(tiling, &rest, &where));
    }
    if (runs)
        *end = new_conditional(runs, *end, new_long(0));
}
