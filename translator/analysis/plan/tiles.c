/* Finds the loads that the iterations of a block have in common, and chooses the shape of a tile. */
#include "analysis/plan/tiles.h"

#include "analysis/plan/planner.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/arena.h"

enum {
    SQUARE_BLOCK = 16, /* threads along each side */
    LINE_BLOCK = 128,  /* where only one loop is parallel */
    DEEPEST_TILE = 16,
    SHALLOWEST_TILE = 4,
    LARGEST_SHARE = 8,
    STATE_BYTES = 256,       /* of registers for a thread's iterations: half of what lets two blocks run */
    UNROLLED_WEIGHT = 4096,  /* operations in one step of all a thread's iterations */
    SHARED_BYTES = 40 << 10, /* with padding, still what every CUDA device gives a block */
    FEWEST_TILES = 16        /* with fewer, a thread for each iteration uses the card better */
};

typedef struct {
    const Plan *plan;
    Tiles *tiles;
    Map is_replaced; /* of Expr: the lvalues that become registers, parameters or shared memory */
} Search;

/* Sorts the block's statements around the loop, which must be reached through nothing but blocks. */
static bool split_at(const Stmt *block, const Stmt *loop, List *before, List *after)
{
    bool is_found = false;
    FOR_EACH (const Stmt, statement, block->children) {
        const Nodes nodes = nodes_of_stmt(statement);
        if (!list_contains(&nodes.statements, loop))
            list_append(is_found ? after : before, statement);
        else if (statement == loop ||
                 (statement->kind == STMT_BLOCK && split_at(statement, loop, before, after)))
            is_found = true;
        else
            return false;
    }
    return is_found;
}

/* The loops from the root inwards: those of the chain, and the sequential one if it is not among them. */
static bool find_levels(const Plan *plan, Tiles *tiles, List *path)
{
    FOR_EACH (const Link, link, plan->chain) {
        const int side = link->is_parallel ? link->axis : SIDE_DEPTH;
        if (side < 0 || (link->is_parallel && side == SIDE_DEPTH) || tiles->levels[side])
            return false;
        tiles->levels[side] = link->level;
        list_append(path, link->level);
    }
    const Level *last = list_last(path);
    FOR_EACH (Level, level, plan->nest->levels)
        if (level->parent == last && level->loop && !is_short(level) && !tiles->levels[SIDE_DEPTH]) {
            tiles->levels[SIDE_DEPTH] = level;
            list_append(path, level);
        }
    return tiles->levels[SIDE_DEPTH] != NULL;
}

/* 'for (index = invariant; index < invariant; index += constant)', with an index that serves nothing else. */
static bool is_simple_loop(const Nest *nest, const Level *level)
{
    const Stmt *loop = level->loop;
    if (loop->kind != STMT_FOR || !level->has_fixed_count || level->leaves_early ||
        level->inductions.count != 1 || loop->children.count != 1)
        return false;
    const Induction *induction = level->inductions.items[0];
    const Region *index = induction->slot->region;
    const Stmt *first = loop->children.items[0];
    if (!is_integer(index->variable->type) || !is_constant(induction->step) || !first->value ||
        (first->kind != STMT_DECLARE && first->value->kind != EXPR_ASSIGN))
        return false;
    const Interval all = interval_of(nest, loop);
    FOR_EACH (const Access, access, nest->accesses) {
        const bool is_in_body = is_within(access->time, level->body);
        const bool is_in_header = is_within(access->time, all) && !is_in_body;
        const bool is_first_read = !access->is_write && access->time < level->whole.begin;
        if (access->region == index ? is_first_read || (!is_in_header && (access->is_write || !is_in_body))
                                    : is_in_header && !access->is_hoisted)
            return false;
    }
    return true;
}

static bool sort_statements(const Nest *nest, Tiles *tiles, const List *path)
{
    List *part = &tiles->before;
    FOR_EACH (const Level, level, *path) {
        const Level *next = level_index + 1 < path->count ? path->items[level_index + 1] : NULL;
        if (!is_simple_loop(nest, level))
            return false;
        if (level == tiles->levels[SIDE_DEPTH])
            part = &tiles->core;
        if (!next)
            list_extend(part, &level->loop->body->children);
        else if (!split_at(level->loop->body, next->loop, part, &tiles->after))
            return false;
    }
    return true;
}

static bool is_plain_nest(const Plan *plan)
{
    const Nest *nest = plan->nest;
    FOR_EACH (const Group, group, plan->groups) {
        const bool is_private =
            group->use == USE_PRIVATE && (!group->is_live || group->last_value) &&
            is_scalar(group->cell_type) &&
            (group->is_induction || !find_exposed_read(&group->accesses, root_level(plan), NULL));
        if (!is_private && (group->use != USE_SHARED || group->assumption))
            return false;
    }
    const Nodes nodes = nodes_of_stmt(nest->root);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_LABEL || statement->kind == STMT_CONTINUE ||
            (statement->kind == STMT_DECLARE && statement->variable->type->kind == TYPE_ARRAY))
            return false;
    return nest->functions.count == 0 && nest->effects.count == 0 && !has_block_clause(plan);
}

static bool is_aligned(const Access *access)
{
    for (const Path *path = access->path; path; path = path->outer)
        if (path->field->bit_width || path->record->alignment < access->type->alignment)
            return false;
    return access->size == access->type->size && access->size > 0 &&
           content(access->offset) % access->size == 0;
}

static Operand *new_operand(const Tiles *tiles, const Access *access)
{
    Operand *operand = NEW(Operand);
    Polynomial remainder;
    operand->access = access;
    operand->origin = divide(access->offset, constant(access->size), &remainder);
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!tiles->levels[side])
            continue;
        operand->strides[side] = coefficient_of(operand->origin, tiles->levels[side]->counter);
        operand->origin = substitute(operand->origin, tiles->levels[side]->counter, constant(0));
        if (!is_invariant(operand->strides[side]))
            return NULL;
    }
    return is_invariant(operand->origin) ? operand : NULL;
}

static bool add_operand(Search *search, const Access *access)
{
    Tiles *tiles = search->tiles;
    if (!access->node || access->is_ambiguous || access->node->is_volatile || !is_aligned(access) ||
        contains_pointer(access->type) || access->type->kind == TYPE_ARRAY)
        return false;
    Operand *operand = new_operand(tiles, access);
    if (!operand)
        return false;
    const Group *group = map_get(&search->plan->group_of, access);
    const bool is_staged = !is_zero(operand->strides[SIDE_DEPTH]);
    const bool is_common = is_zero(operand->strides[SIDE_COLUMN]) ||
                           (tiles->levels[SIDE_ROW] && is_zero(operand->strides[SIDE_ROW]));
    if (is_staged && (group || !is_common))
        return false;
    List *operands = is_staged ? &tiles->staged : &tiles->held;
    FOR_EACH (Operand, known, *operands) {
        if (known->access->region == access->region && known->access->type == access->type &&
            are_equal(known->access->offset, access->offset))
            operand = known;
        else if (group && map_get(&search->plan->group_of, known->access) == group)
            return false;
    }
    list_add_unique(operands, operand);
    list_append(&operand->accesses, access);
    operand->is_written |= access->is_write;
    return true;
}

/* A tile is loaded whole, so the loop must be sure to touch all of it. */
static bool are_certain(const List *operands, const Level *innermost)
{
    FOR_EACH (const Operand, operand, *operands) {
        bool is_certain = false;
        FOR_EACH (const Access, access, operand->accesses)
            is_certain |= beyond(access->domain, innermost->domain) == always();
        if (!is_certain)
            return false;
    }
    return true;
}

static bool find_operands(Search *search, const Level *innermost)
{
    Tiles *tiles = search->tiles;
    FOR_EACH (const Access, access, search->plan->nest->accesses) {
        if (!is_within(access->time, tiles->levels[SIDE_DEPTH]->body) || access->region->kind == REGION_LOCAL)
            continue;
        const Group *group = map_get(&search->plan->group_of, access);
        if (!access->is_hoisted && !(group && group->cell_type) && !add_operand(search, access))
            return false;
        if (access->node)
            map_put(&search->is_replaced, access->node, access);
    }
    return are_certain(&tiles->staged, innermost) && are_certain(&tiles->held, innermost);
}

/* Threads beyond the edge run the core too, on values that mean nothing. */
static bool is_harmless(const Search *search, const Expr *expr)
{
    if (!expr)
        return true;
    if (map_get(&search->is_replaced, expr))
        return !has_side_effects(expr);
    const LibraryFunction *library = expr->kind == EXPR_CALL ? find_library_function(expr->function) : NULL;
    const bool divides = expr->op == OP_DIVIDE || expr->op == OP_REMAINDER;
    if (expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_BLOCK ||
        (expr->kind == EXPR_CALL && (!library || library->kind != LIBRARY_PURE)) ||
        (divides && is_integer(expr->operands[1]->type) && expr->operands[1]->kind != EXPR_INTEGER))
        return false;
    for (int i = 0; i < expr->operand_count; i++)
        if (!is_harmless(search, expr->operands[i]))
            return false;
    return true;
}

static bool is_core_harmless(const Search *search)
{
    FOR_EACH (const Stmt, top, search->tiles->core) {
        const Nodes nodes = nodes_of_stmt(top);
        FOR_EACH (const Stmt, statement, nodes.statements) {
            const bool is_straight = statement->kind == STMT_BLOCK || statement->kind == STMT_IF ||
                                     statement->kind == STMT_DECLARE || statement->kind == STMT_EXPRESSION;
            if (!is_straight || !is_harmless(search, statement->value) ||
                !is_harmless(search, statement->condition))
                return false;
        }
    }
    return true;
}

/* What one iteration carries through the sequential loop. */
static long state_bytes(const Plan *plan, const Tiles *tiles)
{
    long bytes = 0;
    FOR_EACH (const Operand, operand, tiles->held)
        bytes += operand->access->size;
    FOR_EACH (const Stmt, statement, tiles->before)
        bytes += statement->kind == STMT_DECLARE ? statement->variable->type->size : 0;
    FOR_EACH (const Group, group, plan->groups) {
        bool is_index = false;
        for (int side = 0; side < SIDE_COUNT; side++)
            is_index |= tiles->levels[side] && find_induction(tiles->levels[side], group->region);
        if (group->use == USE_PRIVATE && !is_index)
            bytes += group->cell_type->size;
    }
    return bytes;
}

static long bytes_per_step(const Tiles *tiles)
{
    long bytes = 0;
    FOR_EACH (const Operand, operand, tiles->staged) {
        long length = 1;
        for (int side = 0; side < SIDE_DEPTH; side++)
            if (!is_zero(operand->strides[side]))
                length = (long)tiles->threads[side] * tiles->shares[side];
        bytes += length * operand->access->size;
    }
    return bytes;
}

static bool choose_shape(const Plan *plan, Tiles *tiles, const Level *innermost)
{
    const bool is_square = tiles->levels[SIDE_ROW] != NULL;
    tiles->threads[SIDE_COLUMN] = is_square ? SQUARE_BLOCK : LINE_BLOCK;
    tiles->threads[SIDE_ROW] = is_square ? SQUARE_BLOCK : 1;
    tiles->shares[SIDE_COLUMN] = tiles->shares[SIDE_ROW] = is_square ? LARGEST_SHARE : 1;
    const long state = state_bytes(plan, tiles);
    for (int side = SIDE_COLUMN; tiles->shares[side] > 1; side = !side) {
        const long iterations = (long)tiles->shares[SIDE_COLUMN] * tiles->shares[SIDE_ROW];
        if (iterations * state <= STATE_BYTES && iterations * innermost->weight <= UNROLLED_WEIGHT)
            break;
        tiles->shares[side] /= 2;
    }
    tiles->depth = is_square ? DEEPEST_TILE : LINE_BLOCK;
    while (tiles->depth > SHALLOWEST_TILE && tiles->depth * bytes_per_step(tiles) > SHARED_BYTES / 2)
        tiles->depth /= 2;
    return tiles->depth * bytes_per_step(tiles) <= SHARED_BYTES;
}

static const Condition *when_tiles_pay(const Tiles *tiles)
{
    const Polynomial steps = tiles->levels[SIDE_DEPTH]->count;
    const Condition *when =
        both(not_negative(add_constant(steps, -tiles->depth)), fits_narrow_counter(steps));
    Polynomial iterations = constant(1);
    long fewest = tiles->levels[SIDE_ROW] ? FEWEST_TILES : 1;
    for (int side = 0; side < SIDE_DEPTH && tiles->levels[side]; side++) {
        const Polynomial count = tiles->levels[side]->count;
        const long length = (long)tiles->threads[side] * tiles->shares[side];
        when = both(when, both(not_negative(add_constant(count, -length / 2)), fits_narrow_counter(count)));
        iterations = product_of(iterations, count);
        fewest *= length;
    }
    return both(when, not_negative(add_constant(iterations, -fewest)));
}

Tiles *plan_tiles(const Plan *plan)
{
    Tiles *tiles = NEW(Tiles);
    Search search = {.plan = plan, .tiles = tiles};
    List path = {0};
    if (!find_levels(plan, tiles, &path) || !is_plain_nest(plan) ||
        !sort_statements(plan->nest, tiles, &path) || !find_operands(&search, list_last(&path)) ||
        !is_core_harmless(&search))
        return NULL;
    /* The cache serves a single stream as well as a tile would. */
    if (tiles->staged.count < 2 || !choose_shape(plan, tiles, list_last(&path)))
        return NULL;
    tiles->when = when_tiles_pay(tiles);
    return tiles->when == never() || !tiles->when->is_invariant ? NULL : tiles;
}
