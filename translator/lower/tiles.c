/* Builds a kernel in which each block takes a tile of iterations through their sections together.

   A variable that lasts from one section to the next becomes an array, with an element for each of a thread's
   iterations. All loops over those are unrolled, so the arrays are registers. */
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/tiling.h"
#include "support/arena.h"
#include "symbolic/ranges.h"

/* Inside the loops over a thread's iterations. */
typedef struct {
    Stmt *body;
    Variable *turn[SIDE_BATCH];
    Spot spot;
} Visit;

static const char *const side_names[] = {"column", "row", "batch", "depth"};

static bool is_square(const Tiles *tiles)
{
    return tiles->threads[SIDE_ROW] > 1;
}

static Expr *place_of_turn(const Tiling *tiling, Side side, Variable *turn)
{
    const Tiles *tiles = tiling->tiles;
    const int run = tiles->shares[side] < tiling->run ? tiles->shares[side] : tiling->run;
    Expr *runs = times(new_binary(OP_DIVIDE, new_reference(turn), new_int(run)), tiles->threads[side]);
    Expr *first = times(new_binary(OP_ADD, runs, axis_intrinsic(INTRINSIC_LOCAL_INDEX, (int)side)), run);
    return new_binary(OP_ADD, first, new_binary(OP_REMAINDER, new_reference(turn), new_int(run)));
}

static Visit visit_iterations(const Tiling *tiling, Stmt *block)
{
    const Tiles *tiles = tiling->tiles;
    Visit visit = {.body = block};
    if (!is_square(tiles)) {
        visit.spot.along[SIDE_COLUMN] = new_reference(tiling->rank);
        const bool has_helpers = tiles->threads[SIDE_COLUMN] < tiles->block_width;
        visit.body = has_helpers ? append_if(block, new_binary(OP_LESS, new_reference(tiling->rank),
                                                               new_int(tiles->threads[SIDE_COLUMN])))
                                 : new_block();
        if (!has_helpers)
            append_stmt(block, visit.body);
        return visit;
    }
    for (int side = SIDE_ROW; side >= SIDE_COLUMN; side--) {
        const Stmt *loop =
            append_unrolled_loop(visit.body, format("%s_turn", side_names[side]), tiles->shares[side]);
        visit.body = loop->body;
        visit.turn[side] = loop->variable;
        visit.spot.along[side] = new_reference(
            declare_in(visit.body, side_names[side], place_of_turn(tiling, side, loop->variable)));
    }
    return visit;
}

/* Leaves out the iterations beyond the box or the limits (of Linear). */
static Visit visit_within(const Tiling *tiling, const List *limits)
{
    Visit visit = visit_iterations(tiling, tiling->body);
    Expr *test = NULL;
    for (int side = SIDE_ROW; side >= SIDE_COLUMN; side--)
        if (visit.spot.along[side])
            test = conjoin(test, new_binary(OP_LESS, coordinate_at(tiling, &visit.spot, side),
                                            new_reference(tiling->end[side])));
    visit.body = append_if(visit.body, conjoin(test, meets_limits(tiling, limits, &visit.spot)));
    return visit;
}

static void declare_state(Tiling *tiling, const void *owner, const char *name, const Type *type)
{
    for (int side = SIDE_COLUMN; side <= SIDE_ROW; side++)
        type = is_square(tiling->tiles) || side == SIDE_COLUMN ? array_type(type, tiling->tiles->shares[side])
                                                               : type;
    map_put(&tiling->storage, owner, declare_in(tiling->body, name, new_expr(EXPR_AGGREGATE, type, 0)));
}

static Expr *state_of(const Tiling *tiling, const Visit *visit, const void *owner)
{
    Expr *state = new_reference(map_get(&tiling->storage, owner));
    if (!is_square(tiling->tiles))
        return element_of(state, new_int(0));
    return element_of(element_of(state, new_reference(visit->turn[SIDE_ROW])),
                      new_reference(visit->turn[SIDE_COLUMN]));
}

/* A reduction stays the thread's own. */
static void declare_states(Tiling *tiling)
{
    const Lowering *lowering = tiling->lowering;
    List variables = {0};
    FOR_EACH (const Group, group, lowering->plan->groups)
        if (group->use == USE_PRIVATE && map_get(&lowering->thread.own, group))
            list_append(&variables, map_get(&lowering->thread.own, group));
    FOR_EACH (const Section, section, tiling->tiles->sections)
        FOR_EACH (const Stmt, statement, section->statements)
            if (statement->kind == STMT_DECLARE && !section->space.sides[SIDE_DEPTH])
                list_append(&variables, copy_of(lowering, statement->variable));
    const Nodes nodes = nodes_of_stmt(lowering->code.root);
    FOR_EACH (const Variable, variable, variables) {
        bool is_named = false;
        FOR_EACH (const Expr, node, nodes.expressions)
            is_named |= node->kind == EXPR_VARIABLE && node->variable == variable;
        if (is_named)
            declare_state(tiling, variable, variable->name, variable->type);
    }
}

static Variable *index_of(const Tiling *tiling, const Dimension *dimension)
{
    const Stmt *loop = copy_of(tiling->lowering, dimension->level->loop);
    const Stmt *first = loop->children.items[0];
    return first->kind == STMT_DECLARE ? first->variable : first->value->operands[0]->variable;
}

/* Larger in later iterations of the original nest. */
static Expr *stamp_of(const Tiling *tiling, const Visit *visit)
{
    Expr *stamp = NULL;
    FOR_EACH (const ChainLoop, chain_loop, tiling->lowering->plan->chain)
        for (int side = 0; side < SIDE_DEPTH; side++) {
            const Dimension *dimension = tiling->tiles->space.sides[side];
            if (!dimension || dimension->level != chain_loop->level)
                continue;
            Expr *own = new_convert(coordinate_at(tiling, &visit->spot, side), long_type());
            Expr *extent = new_convert(new_reference(tiling->end[side]), long_type());
            stamp = stamp ? new_binary(OP_ADD, new_binary(OP_MULTIPLY, stamp, extent), own) : own;
        }
    return stamp;
}

/* Appends the user's statements, in terms of the iteration being visited. */
static void append_statements(const Tiling *tiling, const Visit *visit, const Section *section)
{
    Stmt *block = new_block();
    if (tiling->lowering->thread.now)
        append_assign(block, new_reference(tiling->lowering->thread.now), stamp_of(tiling, visit));
    FOR_EACH (const Stmt, original, section->statements) {
        Stmt *statement = copy_of(tiling->lowering, original);
        if (statement->kind != STMT_DECLARE || !map_get(&tiling->storage, statement->variable))
            append_stmt(block, statement);
        else if (statement->value)
            append_assign(block, new_reference(statement->variable), statement->value);
    }
    const Nodes nodes = nodes_of_stmt(block);
    for (int side = 0; side < SIDE_COUNT; side++) {
        const Dimension *dimension = section->space.sides[side];
        const Variable *index =
            dimension && is_inside(section->level, dimension->level) ? index_of(tiling, dimension) : NULL;
        Variable *own = NULL;
        FOR_EACH (Expr, node, nodes.expressions) {
            if (node->kind != EXPR_VARIABLE || !index || node->variable != index)
                continue;
            if (!own)
                own = declare_in(
                    visit->body, index->name,
                    new_convert(value_at_spot(tiling, &dimension->index, &visit->spot, index->name),
                                index->type));
            node->variable = own;
        }
    }
    FOR_EACH (Expr, node, nodes.expressions)
        if (node->kind == EXPR_VARIABLE && map_get(&tiling->storage, node->variable))
            *node = *state_of(tiling, visit, node->variable);
    list_extend(&visit->body->children, &block->children);
}

/* A function that is called gets the value through a variable of the kernel. */
static void replace_accesses(const Tiling *tiling, const Visit *visit, const Tap *tap, const Expr *place)
{
    Lowering *lowering = tiling->lowering;
    FOR_EACH (const Access, access, tap->accesses) {
        Expr *replacement = copy_expr(place, NULL);
        if (is_in_callee(lowering->nest, access)) {
            Variable *value = declare_own(lowering, NULL, "operand", access->type, NULL);
            append_assign(visit->body, new_reference(value), replacement);
            replacement = new_reference(value);
        }
        *(Expr *)copy_of(lowering, access->node) = *replacement;
    }
}

static void append_step(const Tiling *tiling, const Visit *visit, const Section *loop)
{
    FOR_EACH (const Operand, operand, loop->staged)
        FOR_EACH (const Tap, tap, operand->taps)
            replace_accesses(tiling, visit, tap, in_tile(tiling, operand, &visit->spot, tap->shift));
    FOR_EACH (const Operand, operand, loop->held)
        replace_accesses(tiling, visit, operand->taps.items[0], state_of(tiling, visit, operand));
    append_statements(tiling, visit, loop);
}

/* Where iterations that do not exist must keep out of the loop. */
static List limits_to_test(const Tiling *tiling, const Section *loop)
{
    List limits = list_copy(&loop->limits);
    if (!loop->is_harmless || tiling->lowering->thread.math_error)
        add_edges(&loop->space, &limits);
    return limits;
}

/* Each step goes through all of a thread's iterations. Only tiles that a limit cuts test each of them. */
static void append_square_steps(const Tiling *tiling, Stmt *block, const Section *loop, Variable *count)
{
    const List limits = limits_to_test(tiling, loop);
    Stmt *tested = new_block();
    Stmt *steps = append_counting_loop(tested, "depth", new_int(0), new_reference(count), new_int(1));
    steps->unroll = limits.count > 0 ? 1 : 4;
    Visit visit = visit_iterations(tiling, steps->body);
    visit.spot.along[SIDE_DEPTH] = new_reference(steps->variable);
    Stmt *guard = limits.count > 0 ? new_if(meets_limits(tiling, &limits, &visit.spot), new_block()) : NULL;
    if (guard) {
        append_stmt(visit.body, guard);
        visit.body = guard->body;
    }
    append_step(tiling, &visit, loop);
    if (!guard) {
        append_stmt(block, steps);
        return;
    }
    Map copies = {0};
    Stmt *choice = new_if(tile_meets_limits(tiling, &limits), copy_stmt(tested, &copies));
    Stmt *untested = map_get(&copies, guard);
    *untested = *untested->body;
    Stmt *unrolled = map_get(&copies, steps);
    unrolled->unroll = 4;
    unrolled->variable = map_get(&copies, steps->variable);
    choice->otherwise = tested;
    append_stmt(block, choice);
}

/* A thread has one iteration, and runs just the steps of that. */
static void append_line_steps(const Tiling *tiling, Stmt *block, const Section *loop, Variable *count)
{
    const List limits = limits_to_test(tiling, loop);
    Visit visit = visit_iterations(tiling, block);
    Expr *first = new_int(0);
    Expr *end = new_reference(count);
    if (limits.count > 0) {
        Variable *corner = tiling->corner[SIDE_DEPTH];
        first = new_convert(new_reference(corner), long_type());
        end = new_convert(new_binary(OP_ADD, new_reference(corner), end), long_type());
        Expr *last = copy_expr(end, NULL);
        narrow_depths(tiling, &limits, &visit.spot, &first, &end);
        first = new_binary(OP_SUBTRACT, new_convert(new_binary(OP_MINIMUM, first, last), int_type()),
                           new_reference(corner));
        end = new_binary(OP_SUBTRACT, new_convert(new_binary(OP_MAXIMUM, end, new_long(0)), int_type()),
                         new_reference(corner));
        end = new_reference(declare_in(visit.body, "last_step", end));
    }
    Stmt *steps = append_counting_loop(visit.body, "depth", first, end, new_int(1));
    steps->unroll = loop->is_harmless ? 16 : 4;
    visit.body = steps->body;
    visit.spot.along[SIDE_DEPTH] = new_reference(steps->variable);
    append_step(tiling, &visit, loop);
}

static bool is_fetched_ahead(const Tiles *tiles, const Operand *operand)
{
    return tiles->purpose == TILES_FOR_LINES && !operand->is_in_written_array;
}

/* The depths at which some iteration of the tile has a step. */
static Stmt *new_loop_over_depths(Tiling *tiling, const Section *loop)
{
    Expr *first = new_long(0);
    Expr *end = host_number(tiling->lowering, loop->space.sides[SIDE_DEPTH]->extent, "depth_count");
    Expr *last = copy_expr(end, NULL);
    narrow_depths(tiling, &loop->limits, NULL, &first, &end);
    if (loop->limits.count > 0) {
        first = new_binary(OP_MINIMUM, first, last);
        end = new_binary(OP_MAXIMUM, end, new_long(0));
    }
    tiling->corner[SIDE_DEPTH] = declare_in(tiling->body, "first_depth", new_convert(first, int_type()));
    tiling->end[SIDE_DEPTH] = declare_in(tiling->body, "depth_end", new_convert(end, int_type()));
    Stmt *depths = new_stmt(STMT_FOR, loop->level->loop->location);
    depths->condition = new_binary(OP_LESS, new_reference(tiling->corner[SIDE_DEPTH]),
                                   new_reference(tiling->end[SIDE_DEPTH]));
    depths->step =
        new_update(OP_ADD, new_reference(tiling->corner[SIDE_DEPTH]), new_int(tiling->tiles->depth));
    depths->body = new_block();
    return depths;
}

static void append_loads(const Tiling *tiling, Stmt *before, Stmt *body, const Section *loop)
{
    Stmt *next = new_block();
    Stmt *commits = new_block();
    FOR_EACH (const Operand, operand, loop->staged) {
        const bool is_ahead = is_fetched_ahead(tiling->tiles, operand);
        Variable *registers = declare_registers(tiling, is_ahead ? before : body, operand);
        if (!registers)
            continue;
        append_fetch(tiling, is_ahead ? before : body, operand, registers, 0);
        append_commit(tiling, commits, operand, registers);
        if (is_ahead)
            append_fetch(tiling, next, operand, registers, tiling->tiles->depth);
    }
    list_extend(&body->children, &commits->children);
    append_barrier(body);
    list_extend(&body->children, &next->children);
}

static void append_stores(const Tiling *tiling, Stmt *body, const Section *loop)
{
    const int known = body->children.count;
    FOR_EACH (const Operand, operand, loop->staged)
        FOR_EACH (const Tap, tap, operand->taps)
            if (tap->is_written)
                append_write_back(tiling, body, operand, tap);
    if (body->children.count > known)
        append_barrier(body);
}

static void move_held(const Tiling *tiling, const Section *loop, bool stores)
{
    FOR_EACH (const Operand, operand, loop->held) {
        const Tap *tap = operand->taps.items[0];
        if (stores ? !tap->is_written : !tap->is_loaded)
            continue;
        const Visit visit = visit_within(tiling, &operand->limits);
        Expr *state = state_of(tiling, &visit, operand);
        Expr *element = in_memory(tiling, operand, &visit.spot);
        append_assign(visit.body, stores ? element : state, stores ? state : element);
    }
}

static void append_sequential_loop(Tiling *tiling, const Section *loop)
{
    const Tiles *tiles = tiling->tiles;
    bool passes_writes = false;
    FOR_EACH (const Operand, operand, loop->staged)
        passes_writes |= operand->is_in_written_array;
    /* Other threads load what an iteration has stored so far. */
    if (passes_writes)
        append_barrier(tiling->body);
    tiling->lowering->shares_writes |= passes_writes;
    FOR_EACH (const Operand, operand, loop->held)
        declare_state(tiling, operand, format("%s_held", name_of_operand(operand)), operand->access->type);
    move_held(tiling, loop, false);

    Stmt *depths = new_loop_over_depths(tiling, loop);
    Stmt *before = append_if(tiling->body, copy_expr(depths->condition, NULL));
    append_loads(tiling, before, depths->body, loop);
    Expr *left = new_binary(OP_SUBTRACT, new_reference(tiling->end[SIDE_DEPTH]),
                            new_reference(tiling->corner[SIDE_DEPTH]));
    Variable *count =
        declare_in(depths->body, "step_count", new_binary(OP_MINIMUM, left, new_int(tiles->depth)));
    (is_square(tiles) ? append_square_steps : append_line_steps)(tiling, depths->body, loop, count);
    append_barrier(depths->body);
    append_stores(tiling, depths->body, loop);
    append_stmt(before, depths);
    move_held(tiling, loop, true);
}

static void append_loop_over_tiles(Tiling *tiling, Side side)
{
    Lowering *lowering = tiling->lowering;
    const Dimension *dimension = tiling->tiles->space.sides[side];
    const bool is_windowed = dimension->level->depth == 1;
    Expr *end = is_windowed ? argument_reference(lowering, ARGUMENT_WINDOW_END, NULL)
                            : host_number(lowering, dimension->extent, format("%s_count", side_names[side]));
    tiling->end[side] =
        declare_in(lowering->code.prologue, format("%s_end", side_names[side]), new_convert(end, int_type()));
    const int length = length_of(tiling->tiles, side);
    Expr *first = times(axis_intrinsic(INTRINSIC_BLOCK_INDEX, (int)side), length);
    if (is_windowed)
        first = new_binary(OP_ADD,
                           new_convert(argument_reference(lowering, ARGUMENT_WINDOW_BEGIN, NULL), int_type()),
                           first);
    const Stmt *loop = append_counting_loop(tiling->body, format("first_%s", side_names[side]), first,
                                            new_reference(tiling->end[side]),
                                            times(axis_intrinsic(INTRINSIC_BLOCK_COUNT, (int)side), length));
    tiling->corner[side] = loop->variable;
    tiling->body = loop->body;
}

const Condition *when_tiles_apply(const Offload *offload, const Tiles *tiles)
{
    const Condition *when = tiles->when;
    List operands = {0};
    FOR_EACH (const Section, section, tiles->sections) {
        list_extend(&operands, &section->staged);
        list_extend(&operands, &section->held);
    }
    FOR_EACH (const Operand, operand, operands) {
        const Array *array = map_get(&offload->array_of, operand->access->object);
        if (array->flags != 0)
            return never();
        /* An operand's copy would miss a write through the other name. */
        FOR_EACH (const Alias, alias, offload->aliases)
            if (alias->first == array || alias->second == array)
                when = all_of(when, negation(when_aliased(alias)));
    }
    return when;
}

void lower_tiles(Lowering *lowering, const Tiles *tiles)
{
    Stmt *root = lowering->code.start;
    Tiling tiling = {.lowering = lowering, .tiles = tiles, .body = root};
    FOR_EACH (const Section, section, tiles->sections)
        declare_tiles(&tiling, section);
    Expr *rank = axis_intrinsic(INTRINSIC_LOCAL_INDEX, 0);
    if (is_square(tiles))
        rank = new_binary(OP_ADD, times(axis_intrinsic(INTRINSIC_LOCAL_INDEX, 1), tiles->block_width), rank);
    tiling.rank = declare_in(lowering->code.prologue, "rank", rank);
    for (int side = SIDE_BATCH; side >= SIDE_COLUMN; side--)
        if (tiles->space.sides[side])
            append_loop_over_tiles(&tiling, side);
    declare_states(&tiling);

    FOR_EACH (const Section, section, tiles->sections) {
        if (section->space.sides[SIDE_DEPTH]) {
            append_sequential_loop(&tiling, section);
            continue;
        }
        const Visit visit = visit_within(&tiling, &section->limits);
        append_statements(&tiling, &visit, section);
    }
    lowering->code.root = root;
}

void shape_tiled_kernel(Procedure *kernel, const Tiles *tiles)
{
    for (int side = 0; side < SIDE_DEPTH; side++) {
        const Dimension *dimension = tiles->space.sides[side];
        kernel->block[side] = side == SIDE_COLUMN ? tiles->block_width : tiles->threads[side];
        kernel->extents[side] =
            dimension ? scale(divided_up(dimension->extent, length_of(tiles, side)), kernel->block[side])
                      : constant(1);
        if (dimension && dimension->level->depth == 1)
            kernel->window_axis = side;
    }
    kernel->function->block_threads = kernel->block[SIDE_COLUMN] * kernel->block[SIDE_ROW];
}
