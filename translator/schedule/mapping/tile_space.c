#include "schedule/mapping/tile_space.h"

#include <stdlib.h>

#include "analysis/plan/plan.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "symbolic/ranges.h"

static Linear add_multiple(Linear sum, const Linear *term, Polynomial times)
{
    sum.offset = add(sum.offset, product_of(term->offset, times));
    for (int side = 0; side < SIDE_COUNT; side++)
        sum.factors[side] = add(sum.factors[side], product_of(term->factors[side], times));
    return sum;
}

bool to_linear(const Space *space, Polynomial number, Linear *linear)
{
    *linear = (Linear){0};
    for (int side = 0; side < SIDE_COUNT; side++) {
        const Dimension *dimension = space->sides[side];
        if (!dimension)
            continue;
        const Polynomial factor = coefficient_of(number, dimension->level->counter);
        if (!is_invariant(factor))
            return false;
        *linear = add_multiple(*linear, &dimension->counter, factor);
        number = substitute(number, dimension->level->counter, constant(0));
    }
    linear->offset = add(linear->offset, number);
    return is_invariant(number);
}

bool moves_along(const Linear *linear, Side side)
{
    return !is_zero(linear->factors[side]);
}

long factor_of(const Linear *limit, Side side)
{
    return constant_term(limit->factors[side]);
}

static bool has_constant_factors(const Linear *linear)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        if (!is_constant(linear->factors[side]))
            return false;
    return true;
}

/* The read of the index in the step of 'for (index = first; ...; index += constant)'. NULL unless the header
   writes nothing else, the body leaves the index alone, and nothing after the loop reads its last value. */
static const Access *find_index(const Nest *nest, const Level *level)
{
    const Stmt *loop = level->loop;
    if (!loop || loop->kind != STMT_FOR || !level->is_counted || level->leaves_early ||
        level->inductions.count != 1 || loop->children.count != 1)
        return NULL;
    const Induction *induction = level->inductions.items[0];
    const Object *index = induction->slot->object;
    const Stmt *first = loop->children.items[0];
    if (!is_integer(index->variable->type) || !is_constant(induction->step) || !first->value ||
        (first->kind != STMT_DECLARE && first->value->kind != EXPR_ASSIGN))
        return NULL;

    const Interval all = interval_of(nest, loop);
    const Access *step = NULL;
    bool is_set = false;
    FOR_EACH (const Access, access, nest->accesses) {
        const bool is_in_header = is_within(access->time, all) && !is_within(access->time, level->body);
        if (access->object != index) {
            if (is_in_header && access->is_write)
                return NULL;
        } else if (access->is_write ? is_within(access->time, level->body)
                                    : access->time >= all.end && access->defined_at < all.end) {
            return NULL;
        } else if (is_in_header && !access->is_write && access->time >= level->body.end && !step) {
            step = access;
        }
        is_set |= is_in_header && access->is_write && access->time < level->whole.begin;
    }
    return is_set ? step : NULL;
}

bool add_dimension(Space *space, Side side, const Nest *nest, const Level *level)
{
    const Access *index = find_index(nest, level);
    if (!index)
        return false;
    Dimension *dimension = NEW(Dimension);
    *dimension = (Dimension){.level = level, .extent = level->count};
    dimension->counter.factors[side] = constant(1);
    if (!level->has_fixed_count) {
        const long step = constant_term(((const Induction *)level->inductions.items[0])->step);
        const Polynomial start = substitute(index->value->number, level->counter, constant(0));
        const Polynomial shift = scale(subtract(start, invariant_part(start)), step);
        const Range range = range_of(add(of_symbol(level->counter), shift), level->domain);
        Linear moved;
        if (labs(step) != 1 || !range.has_low || !range.has_high || !to_linear(space, shift, &moved) ||
            !has_constant_factors(&moved))
            return false;
        dimension->extent = add_constant(subtract(range.high, range.low), 1);
        dimension->counter.offset = range.low;
        dimension->counter = add_multiple(dimension->counter, &moved, constant(-1));
    }
    space->sides[side] = dimension;
    return to_linear(space, index->value->number, &dimension->index);
}

static bool holds_in_box(const Space *space, const Linear *limit)
{
    Polynomial least = limit->offset;
    for (int side = 0; side < SIDE_COUNT; side++)
        if (factor_of(limit, side) < 0)
            least = add(least, scale(add_constant(space->sides[side]->extent, -1), factor_of(limit, side)));
    return is_constant(least) && constant_term(least) >= 0;
}

static void add_limit(const Space *space, Linear limit, List *limits, const Condition **when)
{
    bool moves = false;
    for (int side = 0; side < SIDE_COUNT; side++)
        moves |= moves_along(&limit, side);
    if (!moves) {
        *when = both(*when, beyond(not_negative(limit.offset), *when));
        return;
    }
    FOR_EACH (const Linear, known, *limits) {
        const Linear slack = add_multiple(limit, known, constant(-1));
        if (holds_in_box(space, &slack))
            return;
    }
    if (!holds_in_box(space, &limit))
        list_append(limits, arena_copy(&limit, sizeof limit));
}

bool find_limits(const Space *space, const Level *level, const Condition *domain, List *limits,
                 const Condition **when)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        const Dimension *dimension = space->sides[side];
        if (dimension && dimension->level->has_fixed_count)
            domain = beyond(domain, beyond(dimension->level->domain, dimension->level->entry_domain));
        else if (dimension && is_inside(level, dimension->level))
            add_limit(space, dimension->counter, limits, when);
    }
    const List parts = conjuncts(domain);
    FOR_EACH (const Condition, part, parts) {
        Linear limit;
        if (part->is_invariant) {
            *when = both(*when, beyond(part, *when));
            continue;
        }
        if ((part->kind != CONDITION_NOT_NEGATIVE && part->kind != CONDITION_ZERO) ||
            !to_linear(space, part->polynomial, &limit) || !has_constant_factors(&limit) ||
            labs(factor_of(&limit, SIDE_DEPTH)) > 1)
            return false;
        add_limit(space, limit, limits, when);
        if (part->kind == CONDITION_ZERO)
            add_limit(space, add_multiple((Linear){0}, &limit, constant(-1)), limits, when);
    }
    return true;
}

static Linear *far_edge(const Space *space, Side side)
{
    Linear *edge = NEW(Linear);
    edge->offset = add_constant(space->sides[side]->extent, -1);
    edge->factors[side] = constant(-1);
    return edge;
}

void add_edges(const Space *space, List *limits)
{
    for (int side = SIDE_COLUMN; side <= SIDE_ROW; side++)
        if (space->sides[side])
            list_append(limits, far_edge(space, side));
}

/* Fourier-Motzkin elimination: each lower bound must be at most each upper one. With factors of one, that is
   exact for integers. */
bool project_out(const Space *space, Side side, List *limits, const Condition **when)
{
    Linear near_edge = {0};
    near_edge.factors[side] = constant(1);
    List all = list_copy(limits);
    list_append(&all, &near_edge);
    list_append(&all, far_edge(space, side));
    *limits = (List){0};
    FOR_EACH (const Linear, limit, all) {
        if (labs(factor_of(limit, side)) > 1)
            return false;
        if (!moves_along(limit, side))
            add_limit(space, *limit, limits, when);
        FOR_EACH (const Linear, upper, all)
            if (factor_of(limit, side) > 0 && factor_of(upper, side) < 0)
                add_limit(space, add_multiple(*limit, upper, constant(1)), limits, when);
    }
    return true;
}
