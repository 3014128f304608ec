/* Cuts an iteration into sections at its sequential loops, and chooses the shape of a tile. The branches and
   the parallel loops that lead to those loops are dropped: each section has limits that say where it runs. */
#include "schedule/mapping/tiles.h"

#include "analysis/plan/planner.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "symbolic/ranges.h"
#include "target/device.h"

enum {
    SQUARE_BLOCK = 16, /* threads along each side */
    LINE_BLOCK = 128,  /* where only one loop is tiled */
    LINES = 16,        /* in a tile: few, so that a few thousand reach every multiprocessor */
    DEEPEST_TILE = 16,
    LONGEST_LINE = 1024,
    SHALLOWEST_TILE = 4,
    LARGEST_SHARE = 8,
    STATE_BYTES = 256,      /* of registers for a thread's iterations: half of what lets two blocks run */
    UNROLLED_WEIGHT = 4096, /* operations in one step of all a thread's iterations */
    FEWEST_TILES = 16,      /* with fewer, a thread for each iteration uses the card better */
    SHORTEST_LINE = 48,
    FEW_LINES = 8192, /* with more, a thread for each hides the wait for memory */
    LIGHT_WEIGHT = 64 /* operations in a step, up to which memory sets its pace */
};

typedef struct {
    const Plan *plan;
    Tiles *tiles;
    Side sides[AXIS_COUNT];  /* for each axis of the plan */
    const Condition *domain; /* of the last section, unless that is a loop */
} Search;

static bool add_sections(Search *search, const Stmt *statement, const Level *around);

static const ChainLoop *chain_loop_of(const Plan *plan, const Level *level)
{
    FOR_EACH (const ChainLoop, chain_loop, plan->chain)
        if (chain_loop->level == level)
            return chain_loop;
    return NULL;
}

static bool holds(const Stmt *statement, StmtKind kind)
{
    const Nodes nodes = nodes_of_stmt(statement);
    FOR_EACH (const Stmt, inner, nodes.statements)
        if (inner->kind == kind)
            return true;
    return false;
}

/* Nothing decides whether a statement's first access happens but what leads to the statement. */
static const Condition *domain_of(const Search *search, const Stmt *statement)
{
    const Interval interval = interval_of(search->plan->nest, statement);
    const Condition *domain = NULL;
    FOR_EACH (const Access, access, search->plan->nest->accesses) {
        if (!is_within(access->time, interval))
            continue;
        domain = domain ? domain : access->domain;
        if (beyond(domain, access->domain) != always())
            return unknown_condition(search->plan->nest->symbols, 1);
    }
    return domain;
}

static bool add_statement(Search *search, const Stmt *statement, const Level *around)
{
    Tiles *tiles = search->tiles;
    const Condition *domain = domain_of(search, statement);
    domain = domain ? domain : always();
    if (holds(statement, STMT_CONTINUE) ||
        (statement->kind == STMT_DECLARE && !is_scalar(statement->variable->type) &&
         statement->variable->type->kind != TYPE_RECORD))
        return false;
    Section *section = list_last(&tiles->sections);
    if (domain != search->domain || section->level != around) {
        section = arena_copy(&(Section){.space = tiles->space, .level = around}, sizeof *section);
        list_append(&tiles->sections, section);
        search->domain = domain;
        if (!find_limits(&section->space, around, domain, &section->limits, &tiles->when))
            return false;
    }
    list_append(&section->statements, statement);
    return true;
}

static bool add_parallel_loop(const Search *search, Space *space, const ChainLoop *chain_loop)
{
    if (chain_loop->axis < 0 ||
        !add_dimension(space, search->sides[chain_loop->axis], search->plan->nest, chain_loop->level))
        return false;
    search->tiles->space.sides[search->sides[chain_loop->axis]] =
        space->sides[search->sides[chain_loop->axis]];
    return true;
}

/* Parallel loops inside a sequential one come out of it. Each must end the body of the one around it. */
static bool add_body(const Search *search, Section *loop, const Level *level)
{
    loop->level = level;
    list_extend(&loop->statements, &level->loop->body->children);
    const ChainLoop *own = chain_loop_of(search->plan, level);
    const int next = list_find(&search->plan->chain, own) + 1;
    if (!own || next == search->plan->chain.count)
        return true;
    const ChainLoop *inner = search->plan->chain.items[next];
    if (list_last(&loop->statements) != inner->level->loop || !inner->level->has_fixed_count)
        return false;
    loop->statements.count--;
    return add_parallel_loop(search, &loop->space, inner) && add_body(search, loop, inner->level);
}

static bool add_sequential_loop(Search *search, const Level *level)
{
    Tiles *tiles = search->tiles;
    Section *loop = arena_copy(&(Section){.space = tiles->space}, sizeof *loop);
    const Condition *before = tiles->when;
    if (is_short(level) || holds(level->loop->body, STMT_CONTINUE) ||
        !add_dimension(&loop->space, SIDE_DEPTH, search->plan->nest, level) ||
        !add_body(search, loop, level) || !loop->space.sides[SIDE_COLUMN] ||
        !find_limits(&loop->space, loop->level, loop->level->domain, &loop->limits, &tiles->when) ||
        !find_operands(search->plan, tiles, loop)) {
        tiles->when = before;
        return false;
    }
    list_append(&tiles->sections, loop);
    search->domain = NULL;
    return true;
}

static bool add_block(Search *search, const Stmt *block, const Level *around)
{
    for (int i = 0; block && i < block->children.count; i++)
        if (!add_sections(search, block->children.items[i], around))
            return false;
    return true;
}

/* If they cannot be taken apart, it leaves the sections as they were. */
static bool add_branches(Search *search, const Stmt *branch, const Level *around)
{
    const Tiles before = *search->tiles;
    search->domain = NULL;
    if (add_block(search, branch->body, around) && add_block(search, branch->otherwise, around))
        return true;
    *search->tiles = before;
    search->domain = NULL;
    return false;
}

static bool add_sections(Search *search, const Stmt *statement, const Level *around)
{
    const Level *level = is_loop(statement) ? level_of(search->plan->nest, statement) : NULL;
    const ChainLoop *chain_loop = level ? chain_loop_of(search->plan, level) : NULL;
    if (chain_loop && chain_loop->is_parallel)
        return add_parallel_loop(search, &search->tiles->space, chain_loop) &&
               add_block(search, statement->body, level);
    if (chain_loop)
        return add_sequential_loop(search, level);
    if (statement->kind == STMT_CONTINUE)
        return true;
    if (statement->kind == STMT_BLOCK)
        return add_block(search, statement, around);
    if (statement->kind == STMT_IF && !has_side_effects(statement->condition) &&
        (holds(statement, STMT_FOR) || holds(statement, STMT_CONTINUE)) &&
        add_branches(search, statement, around))
        return true;
    const bool is_innermost = around == ((const ChainLoop *)list_last(&search->plan->chain))->level;
    return (level && is_innermost && add_sequential_loop(search, level)) ||
           add_statement(search, statement, around);
}

/* A private variable becomes an array, which a function that is called could not name. */
static bool is_named_by_callee(const Nest *nest, const Group *group)
{
    FOR_EACH (const Access, access, group->accesses)
        if (is_in_callee(nest, access))
            return true;
    return false;
}

static bool is_plain_nest(const Plan *plan)
{
    const Nest *nest = plan->nest;
    FOR_EACH (const Group, group, plan->groups) {
        const bool is_private =
            group->use == USE_PRIVATE && (!group->is_live || group->last_value) &&
            is_scalar(group->cell_type) && !is_named_by_callee(nest, group) &&
            (group->is_induction || !find_exposed_read(&group->accesses, root_level(plan), NULL));
        if (!is_private && group->use != USE_REDUCTION && (group->use != USE_SHARED || group->assumption))
            return false;
    }
    FOR_EACH (const Object, object, nest->objects)
        if (object->declaration && object->declaration->length)
            return false;
    FOR_EACH (const Function, function, nest->code.functions)
        if (map_get(&nest->code.is_recursive, function))
            return false;
    return nest->effects.times.count == 0 && !holds(nest->code.root, STMT_LABEL) && !has_block_clause(plan);
}

static bool is_index(const Section *loop, const Object *object)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        if (loop->space.sides[side] && find_induction(loop->space.sides[side]->level, object))
            return true;
    return false;
}

/* What one iteration carries through the loop. */
static long state_bytes(const Plan *plan, const Section *loop)
{
    const Interval whole = loop->space.sides[SIDE_DEPTH]->level->whole;
    long bytes = 0;
    FOR_EACH (const Operand, operand, loop->held)
        bytes += operand->access->size;
    FOR_EACH (const Object, object, plan->nest->objects) {
        bool is_set_before = false;
        bool is_used_later = false;
        FOR_EACH (const Access, access, object->accesses) {
            is_set_before |= access->is_write && access->time < whole.begin;
            is_used_later |= !access->is_write && access->time >= whole.begin;
        }
        if (is_set_before && is_used_later && object->variable &&
            object->variable->type->kind != TYPE_ARRAY && !is_index(loop, object))
            bytes += object->variable->type->size;
    }
    return bytes;
}

static long shared_bytes(const Tiles *tiles, const List *loops)
{
    long bytes = 0;
    FOR_EACH (const Section, loop, *loops)
        FOR_EACH (const Operand, operand, loop->staged) {
            const Side side = operand->side;
            const long length = side == SIDE_DEPTH ? 1 : (long)tiles->threads[side] * tiles->shares[side];
            bytes += length * (tiles->depth + operand->reach) * operand->access->size;
        }
    return bytes;
}

static void shape_square(const Plan *plan, Tiles *tiles, const List *loops)
{
    tiles->threads[SIDE_COLUMN] = tiles->threads[SIDE_ROW] = tiles->block_width = SQUARE_BLOCK;
    tiles->shares[SIDE_COLUMN] = tiles->shares[SIDE_ROW] = LARGEST_SHARE;
    tiles->depth = DEEPEST_TILE;
    Side side = SIDE_COLUMN;
    FOR_EACH (const Section, loop, *loops) {
        const long state = state_bytes(plan, loop);
        for (; tiles->shares[side] > 1; side = !side) {
            const long iterations = (long)tiles->shares[SIDE_COLUMN] * tiles->shares[SIDE_ROW];
            if (iterations * state <= STATE_BYTES && iterations * loop->level->weight <= UNROLLED_WEIGHT)
                break;
            tiles->shares[side] /= 2;
        }
    }
}

static bool choose_shape(const Plan *plan, Tiles *tiles, const List *loops)
{
    for (int side = 0; side < SIDE_DEPTH; side++)
        tiles->threads[side] = tiles->shares[side] = 1;
    tiles->threads[SIDE_COLUMN] = tiles->block_width = tiles->depth = LINE_BLOCK;
    long budget = SHARED_BYTES / 2;
    if (tiles->purpose == TILES_FOR_LINES) {
        tiles->threads[SIDE_COLUMN] =
            are_equal(tiles->space.sides[SIDE_COLUMN]->extent, constant(1)) ? 1 : LINES;
        tiles->depth = LONGEST_LINE;
        budget = SHARED_BYTES * 7 / 8;
    } else if (tiles->space.sides[SIDE_ROW]) {
        shape_square(plan, tiles, loops);
    }
    while (tiles->depth > SHALLOWEST_TILE && shared_bytes(tiles, loops) > budget)
        tiles->depth /= 2;
    return shared_bytes(tiles, loops) <= SHARED_BYTES;
}

static Polynomial count_iterations(const Tiles *tiles)
{
    Polynomial iterations = constant(1);
    for (int side = 0; side < SIDE_DEPTH; side++)
        if (tiles->space.sides[side])
            iterations = product_of(iterations, tiles->space.sides[side]->extent);
    return iterations;
}

static const Condition *when_reuse_pays(const Tiles *tiles)
{
    const Condition *when = always();
    long fewest = tiles->space.sides[SIDE_ROW] ? FEWEST_TILES : 1;
    for (int side = SIDE_COLUMN; side <= SIDE_ROW && tiles->space.sides[side]; side++) {
        const long length = (long)tiles->threads[side] * tiles->shares[side];
        when = both(when, not_negative(add_constant(tiles->space.sides[side]->extent, -length / 2)));
        fewest *= length;
    }
    return both(when, not_negative(add_constant(count_iterations(tiles), -fewest)));
}

static const Condition *when_lines_pay(const Tiles *tiles, const List *loops)
{
    bool is_scattered = false;
    bool is_light = true;
    FOR_EACH (const Section, loop, *loops) {
        is_light &= loop->level->weight <= LIGHT_WEIGHT;
        FOR_EACH (const Operand, operand, loop->staged)
            is_scattered |= operand->side == SIDE_COLUMN && !is_near(operand, SIDE_COLUMN) &&
                            is_near(operand, SIDE_DEPTH);
    }
    const Condition *are_few = not_negative(subtract(constant(FEW_LINES), count_iterations(tiles)));
    return is_scattered && is_light ? always() : are_few;
}

static Tiles *try_tiles(Search search, TilePurpose purpose)
{
    Tiles *tiles = search.tiles = NEW(Tiles);
    *tiles = (Tiles){.purpose = purpose, .when = always()};
    if (!add_sections(&search, search.plan->nest->code.root, NULL))
        return NULL;
    List loops = {0};
    FOR_EACH (const Section, section, tiles->sections)
        if (section->space.sides[SIDE_DEPTH])
            list_append(&loops, section);
    if (loops.count == 0 || !choose_shape(search.plan, tiles, &loops))
        return NULL;

    const Condition *when =
        purpose == TILES_FOR_REUSE ? when_reuse_pays(tiles) : when_lines_pay(tiles, &loops);
    const long shortest = purpose == TILES_FOR_REUSE ? tiles->depth : SHORTEST_LINE;
    const Condition *is_deep = never();
    FOR_EACH (const Section, loop, loops) {
        is_deep =
            one_holds(is_deep, not_negative(add_constant(loop->space.sides[SIDE_DEPTH]->extent, -shortest)));
        for (int side = 0; side < SIDE_COUNT; side++)
            if (loop->space.sides[side])
                when = both(when, beyond(both(not_negative(add_constant(loop->space.sides[side]->extent, -1)),
                                              fits_narrow_counter(loop->space.sides[side]->extent)),
                                         when));
    }
    tiles->when = both(both(when, is_deep), beyond(tiles->when, when));
    return tiles->when == never() || !tiles->when->is_invariant ? NULL : tiles;
}

/* The plan's axis x stays the column. Either of the others may be the row. */
Tiles *plan_tiles(const Plan *plan, TilePurpose purpose)
{
    if (!is_plain_nest(plan))
        return NULL;
    Tiles *tiles = try_tiles((Search){.plan = plan, .sides = {SIDE_COLUMN, SIDE_ROW, SIDE_BATCH}}, purpose);
    if (!tiles && purpose == TILES_FOR_REUSE && loop_on_axis(plan, AXIS_COUNT - 1))
        tiles = try_tiles((Search){.plan = plan, .sides = {SIDE_COLUMN, SIDE_BATCH, SIDE_ROW}}, purpose);
    return tiles;
}

bool walks_down_columns(const Plan *plan)
{
    const Tiles *tiles = plan_tiles(plan, TILES_FOR_LINES);
    for (int i = 0; tiles && i < tiles->sections.count; i++) {
        const Section *section = tiles->sections.items[i];
        FOR_EACH (const Operand, operand, section->staged)
            if (is_near(operand, SIDE_COLUMN) && !is_near(operand, SIDE_DEPTH))
                return true;
    }
    return false;
}
