/* Decides which accesses of a sequential loop go to shared memory, which to registers, and which stay. */
#include <stdlib.h>

#include "ir/library.h"
#include "ir/walk.h"
#include "schedule/mapping/tiles.h"
#include "support/arena.h"

enum {
    LONGEST_REACH = 4,
    NEAR_ELEMENTS = 4
};

typedef struct {
    const Plan *plan;
    const Tiles *tiles;
    Section *loop;
    const Condition *when;
    Map is_replaced; /* of Expr: the lvalues that become registers, parameters or shared memory */
} Search;

bool is_near(const Operand *operand, Side side)
{
    const Polynomial stride = operand->place.factors[side];
    const Access *access = operand->access;
    const long element = access->path ? access->path->record->size : access->size;
    return is_constant(stride) && !is_zero(stride) &&
           labs(constant_term(stride)) * access->size <= NEAR_ELEMENTS * element;
}

static bool is_plain_element(const Access *access)
{
    for (const Path *path = access->path; path; path = path->outer)
        if (path->field->bit_width || path->record->alignment < access->type->alignment)
            return false;
    return access->node && !access->is_ambiguous && !access->node->is_volatile &&
           access->object->kind != OBJECT_REACHED && !has_side_effects(access->node) &&
           !contains_pointer(access->type) && access->type->kind != TYPE_ARRAY && access->size > 0 &&
           access->size == access->type->size && content(access->offset) % access->size == 0;
}

/* With a single column, each operand is that column's own. */
static bool moves_with_column(const Search *search, const Linear *place)
{
    return moves_along(place, SIDE_COLUMN) ||
           are_equal(search->tiles->space.sides[SIDE_COLUMN]->extent, constant(1));
}

static bool is_tap_of(const Search *search, const Operand *operand, const Access *access, const Linear *place,
                      long *shift)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        if (!are_equal(place->factors[side], operand->place.factors[side]))
            return false;
    if (operand->access->object != access->object || operand->access->type != access->type)
        return false;
    const Polynomial gap = subtract(place->offset, operand->place.offset);
    const bool has_reach = search->tiles->purpose == TILES_FOR_LINES && moves_along(place, SIDE_DEPTH) &&
                           moves_with_column(search, place);
    for (*shift = has_reach ? operand->reach - LONGEST_REACH : 0; *shift <= (has_reach ? LONGEST_REACH : 0);
         ++*shift)
        if (are_equal(gap, scale(place->factors[SIDE_DEPTH], *shift)))
            return true;
    return false;
}

static void add_to_tap(Operand *operand, const Access *access, long shift)
{
    if (shift < 0) {
        operand->place.offset = add(operand->place.offset, scale(operand->place.factors[SIDE_DEPTH], shift));
        FOR_EACH (Tap, tap, operand->taps)
            tap->shift -= shift;
        operand->reach -= shift;
        shift = 0;
    }
    operand->reach = shift > operand->reach ? shift : operand->reach;
    Tap *own = NULL;
    FOR_EACH (Tap, tap, operand->taps)
        own = tap->shift == shift ? tap : own;
    if (!own) {
        own = arena_copy(&(Tap){.shift = shift}, sizeof(Tap));
        list_append(&operand->taps, own);
    }
    list_append(&own->accesses, access);
    own->is_written |= access->is_write;
}

/* Returns false if the access must stay as it is. */
static bool add_access(const Search *search, const Access *access, List *operands)
{
    Polynomial remainder;
    Linear place;
    if (!is_plain_element(access) ||
        !to_linear(&search->loop->space, divide(access->offset, constant(access->size), &remainder), &place))
        return false;
    long shift = 0;
    FOR_EACH (Operand, operand, *operands)
        if (is_tap_of(search, operand, access, &place, &shift)) {
            add_to_tap(operand, access, shift);
            return true;
        }
    Operand *operand = NEW(Operand);
    *operand = (Operand){.access = access, .place = place};
    operand->is_in_written_array = map_get(&search->plan->group_of, access) != NULL;
    add_to_tap(operand, access, 0);
    list_append(operands, operand);
    return true;
}

static bool is_in_every_step(const Search *search, const Access *access)
{
    const Level *innermost = search->loop->level;
    return is_inside(innermost, access->level) && beyond(access->domain, innermost->domain) == always();
}

/* A tile is loaded and stored whole, so each step must be sure to touch each tap. */
static bool settle_taps(const Search *search, Operand *operand)
{

    int written = 0;
    FOR_EACH (Tap, tap, operand->taps) {
        bool is_certain = false;
        FOR_EACH (const Access, access, tap->accesses)
            is_certain |= is_in_every_step(search, access);
        const Access *first = tap->accesses.items[0];
        tap->is_loaded = !first->is_write || !is_in_every_step(search, first);
        written += tap->is_written;
        if (!is_certain)
            return false;
    }
    return written <= 1;
}

/* Along the sides that it does not move along, one iteration that uses it is enough. */
static bool place_operand(Search *search, Operand *operand)
{
    const Linear *place = &operand->place;
    const bool has_rows = search->tiles->purpose == TILES_FOR_REUSE && search->tiles->space.sides[SIDE_ROW];
    const bool is_in_column = search->tiles->purpose == TILES_FOR_LINES ? moves_with_column(search, place)
                                                                        : moves_along(place, SIDE_COLUMN);
    const bool is_in_row = has_rows && moves_along(place, SIDE_ROW);
    const Space *space = &search->loop->space;
    operand->limits = search->loop->limits;
    if (!moves_along(place, SIDE_DEPTH))
        return project_out(space, SIDE_DEPTH, &operand->limits, &search->when);

    const bool is_common = !is_in_column || (has_rows && !is_in_row);
    if (is_common ? operand->is_in_written_array : search->tiles->purpose == TILES_FOR_REUSE)
        return false;
    operand->side = is_in_column ? SIDE_COLUMN : is_in_row ? SIDE_ROW : SIDE_DEPTH;
    return (is_in_column || project_out(space, SIDE_COLUMN, &operand->limits, &search->when)) &&
           (is_in_row || !has_rows || project_out(space, SIDE_ROW, &operand->limits, &search->when));
}

bool is_in_callee(const Nest *nest, const Access *access)
{
    FOR_EACH (const Function, function, nest->code.functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        if (list_contains(&nodes.expressions, access->node))
            return true;
    }
    return false;
}

/* What the nest writes must be in one place at a time: all its accesses in the loop share one operand. */
static bool is_only_copy(const Search *search, const Operand *operand)
{
    const Group *group = map_get(&search->plan->group_of, operand->access);
    const Interval body = search->loop->space.sides[SIDE_DEPTH]->level->whole;
    int missing = 0;
    for (int i = 0; group && i < group->accesses.count; i++) {
        const Access *access = group->accesses.items[i];
        if (is_within(access->time, body) && is_in_callee(search->plan->nest, access))
            return false;
        missing += is_within(access->time, body);
    }
    FOR_EACH (const Tap, tap, operand->taps)
        missing -= tap->accesses.count;
    return !group || missing == 0;
}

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

static bool is_body_harmless(const Search *search)
{
    FOR_EACH (const Group, group, search->plan->groups)
        FOR_EACH (const Access, write, group->writes)
            if (group->use == USE_REDUCTION &&
                is_inside(write->level, search->loop->space.sides[SIDE_DEPTH]->level))
                return false;
    FOR_EACH (const Stmt, top, search->loop->statements) {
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

static void promote(Search *search, const Operand *operand)
{
    list_append(moves_along(&operand->place, SIDE_DEPTH) ? &search->loop->staged : &search->loop->held,
                operand);
    FOR_EACH (const Tap, tap, operand->taps)
        FOR_EACH (const Access, access, tap->accesses)
            map_put(&search->is_replaced, access->node, access);
}

bool find_operands(const Plan *plan, Tiles *tiles, Section *loop)
{
    Search search = {.plan = plan, .tiles = tiles, .loop = loop, .when = tiles->when};
    List operands = {0};
    bool leaves_any = false;
    FOR_EACH (const Access, access, plan->nest->accesses) {
        if (!is_within(access->time, loop->space.sides[SIDE_DEPTH]->level->body) ||
            access->object->kind == OBJECT_LOCAL)
            continue;
        const Group *group = map_get(&plan->group_of, access);
        if (!access->is_hoisted && !(group && group->cell_type))
            leaves_any |= !add_access(&search, access, &operands);
        else if (access->node)
            map_put(&search.is_replaced, access->node, access);
    }
    bool has_lines = false;
    FOR_EACH (Operand, operand, operands) {
        const bool fits = settle_taps(&search, operand) && is_only_copy(&search, operand) &&
                          place_operand(&search, operand);
        leaves_any |= !fits;
        if (fits)
            promote(&search, operand);
        has_lines |= fits && moves_along(&operand->place, SIDE_DEPTH) && operand->side == SIDE_COLUMN;
    }
    /* The cache serves a single common stream as well as a tile would. */
    if (tiles->purpose == TILES_FOR_REUSE ? leaves_any || loop->staged.count < 2 : !has_lines)
        return false;
    loop->is_harmless = is_body_harmless(&search);
    tiles->when = search.when;
    return true;
}
