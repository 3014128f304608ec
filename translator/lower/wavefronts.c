/* Cuts a skewed nest into tiles, and runs those of one wave. A host thread goes through a tile in the nest's
   own order. In a block, each thread keeps to one row of the tile, and all take a step between barriers. */
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/lowering.h"
#include "support/arena.h"

/* By the number of levels. A block's rows lie in different cache lines, so more of them make a step slower,
   while its steps must outlast a launch. The host wants long rows. */
static const int device_tiles[][AXIS_COUNT] = {[2] = {64, 32}, [3] = {8, 16, 16}};
static const int host_tiles[][AXIS_COUNT] = {[2] = {32, 256}, [3] = {8, 8, 256}};

/* Tile (p, q, r) starts at those multiples of the sizes, and is in wave p * lags[0] + q * lags[1] + r. */
struct Waves {
    int last; /* the position of the innermost level */
    const int *sizes;
    int skews[AXIS_COUNT][AXIS_COUNT];
    long lags[AXIS_COUNT];
    Polynomial tiles[AXIS_COUNT];
    Polynomial slots[AXIS_COUNT]; /* the most tiles along that level that one wave holds */
    Polynomial count;
    Variable *tile[AXIS_COUNT];
    Variable *local[AXIS_COUNT]; /* in a kernel: the thread's place in the tile */
};

static Waves *cut_into_waves(const Plan *plan, bool is_for_host)
{
    Waves *waves = NEW(Waves);
    waves->last = plan->chain.count - 1;
    waves->sizes = (is_for_host ? host_tiles : device_tiles)[plan->chain.count];
    FOR_EACH (const ChainLoop, chain_loop, plan->chain) {
        /* One more makes the iterations of a step independent. */
        const int extra = !is_for_host && chain_loop_index == waves->last;
        Polynomial span = maximum_of(chain_loop->extent, constant(1));
        for (int outer = 0; outer < chain_loop_index; outer++) {
            waves->skews[chain_loop_index][outer] = chain_loop->skews[outer] + extra;
            span =
                add_constant(span, (long)waves->skews[chain_loop_index][outer] * (waves->sizes[outer] - 1));
        }
        waves->tiles[chain_loop_index] = divided_up(span, waves->sizes[chain_loop_index]);
    }
    waves->count = constant(1);
    for (int i = waves->last; i >= 0; i--) {
        waves->lags[i] = 1;
        for (int inner = i + 1; inner <= waves->last; inner++) {
            const int overhang = waves->skews[inner][i] * waves->sizes[i];
            waves->lags[i] += (overhang + waves->sizes[inner] - 1) / waves->sizes[inner] * waves->lags[inner];
        }
        waves->slots[i] = minimum_of(waves->tiles[i], divided_up(waves->count, (int)waves->lags[i]));
        waves->count = add(waves->count, scale(add_constant(waves->tiles[i], -1), waves->lags[i]));
    }
    return waves;
}

static Polynomial slots_from(const Waves *waves, int position)
{
    Polynomial slots = constant(1);
    for (int i = position; i < waves->last; i++)
        slots = product_of(slots, waves->slots[i]);
    return slots;
}

static int rows_from(const Waves *waves, int position)
{
    return position == waves->last ? 1 : waves->sizes[position] * rows_from(waves, position + 1);
}

static Expr *times(Expr *value, long factor)
{
    return factor == 1 ? value : new_binary(OP_MULTIPLY, value, new_long(factor));
}

static Expr *divided_by(Expr *value, long divisor)
{
    return divisor == 1 ? value : new_binary(OP_DIVIDE, value, new_long(divisor));
}

/* The level's first iteration in the tile, given those of the levels around it. It may be negative. */
static Expr *origin_of(const Lowering *lowering, int position)
{
    const Waves *waves = lowering->mapping.waves;
    Expr *origin = times(new_reference(waves->tile[position]), waves->sizes[position]);
    for (int outer = 0; outer < position; outer++) {
        if (waves->skews[position][outer] == 0)
            continue;
        const Stmt *loop = lowering->mapping.shared_loops.items[outer];
        Expr *local = lowering->is_for_host
                          ? new_binary(OP_SUBTRACT, new_reference(loop->variable), origin_of(lowering, outer))
                          : new_reference(waves->local[outer]);
        origin = new_binary(OP_SUBTRACT, origin, times(local, waves->skews[position][outer]));
    }
    return origin;
}

static Expr *first_of(const Lowering *lowering, int position)
{
    Expr *origin = origin_of(lowering, position);
    return lowering->is_for_host
               ? origin
               : new_binary(OP_ADD, origin, new_reference(lowering->mapping.waves->local[position]));
}

static Expr *end_of(const Lowering *lowering, int position)
{
    return new_binary(OP_ADD, first_of(lowering, position),
                      new_long(lowering->is_for_host ? lowering->mapping.waves->sizes[position] : 1));
}

Share share_of_tile(const Lowering *lowering, int position, Expr *count)
{
    if (!lowering->is_for_host)
        return (Share){first_of(lowering, position), count, new_long(1)};
    return (Share){new_binary(OP_MAXIMUM, first_of(lowering, position), new_long(0)),
                   new_binary(OP_MINIMUM, end_of(lowering, position), count), new_long(1)};
}

static void guard_border(const Lowering *lowering, Stmt *border)
{
    const int last = lowering->mapping.waves->last;
    Expr *starts_row = new_binary(OP_AND, new_binary(OP_LESS_EQUAL, first_of(lowering, last), new_long(0)),
                                  new_binary(OP_GREATER, end_of(lowering, last), new_long(0)));
    Stmt *body = new_block();
    append_stmt(body, arena_copy(border, sizeof *border));
    *border = *new_if(starts_row, body);
}

/* Later slots hold later tiles, so that a thread meets its iterations in order. Returns the block that runs
   if the slot holds a tile. */
static Stmt *find_tile(Lowering *lowering, Stmt *block, Variable *slot)
{
    const Waves *waves = lowering->mapping.waves;
    Expr *rest = argument_reference(lowering, ARGUMENT_WINDOW_BEGIN, NULL);
    for (int i = 0; i < waves->last; i++) {
        Expr *slots = host_number(lowering, waves->slots[i], "slots");
        Expr *place = new_reference(slot);
        if (i + 1 < waves->last)
            place = new_binary(OP_DIVIDE, place, host_number(lowering, slots_from(waves, i + 1), "slots"));
        if (i > 0)
            place = new_binary(OP_REMAINDER, place, copy_expr(slots, NULL));
        Expr *begun = new_binary(OP_ADD, divided_by(copy_expr(rest, NULL), waves->lags[i]), new_long(1));
        Expr *end = new_binary(OP_MINIMUM, begun, host_number(lowering, waves->tiles[i], "tiles"));
        Expr *tile = new_binary(OP_ADD, new_binary(OP_SUBTRACT, end, slots), place);
        append_stmt(block, new_declare(waves->tile[i], tile));
        block = append_if(block, new_binary(OP_GREATER_EQUAL, new_reference(waves->tile[i]), new_long(0)));
        rest = new_binary(OP_SUBTRACT, rest, times(new_reference(waves->tile[i]), waves->lags[i]));
    }
    append_stmt(block, new_declare(waves->tile[waves->last], rest));
    return append_if(block, new_binary(OP_LESS, new_reference(waves->tile[waves->last]),
                                       host_number(lowering, waves->tiles[waves->last], "tiles")));
}

static void declare_rows(Lowering *lowering)
{
    Waves *waves = lowering->mapping.waves;
    for (int i = 0; i < waves->last; i++) {
        Expr *thread = new_convert(axis_intrinsic(INTRINSIC_LOCAL_INDEX, 0), long_type());
        Expr *row =
            new_binary(OP_REMAINDER, divided_by(thread, rows_from(waves, i + 1)), new_long(waves->sizes[i]));
        waves->local[i] =
            declare_own(lowering, NULL, i + 1 < waves->last ? "plane" : "row", long_type(), row);
    }
}

void lower_wavefront(Lowering *lowering)
{
    Waves *waves = lowering->mapping.waves = cut_into_waves(lowering->plan, lowering->is_for_host);
    for (int i = 0; i <= waves->last; i++)
        waves->tile[i] = new_variable(format("tile_%c", "xyz"[waves->last - i]), long_type());
    Stmt *around = new_block();
    Stmt *slots = append_loop_over_units(lowering, around, "slot", slots_from(waves, 0), rows_from(waves, 0));
    Stmt *inside = find_tile(lowering, slots->body, slots->variable);
    if (!lowering->is_for_host) {
        declare_rows(lowering);
        Stmt *steps = append_counting_loop(inside, "step", new_long(0), new_long(waves->sizes[waves->last]),
                                           new_long(1));
        steps->unroll = 1;
        waves->local[waves->last] = steps->variable;
        inside = steps->body;
    }

    lower_levels(lowering);
    FOR_EACH (const Stmt, border, lowering->plan->borders)
        guard_border(lowering, copy_of(lowering, border));
    append_stmt(inside, list_last(&lowering->code.root->children));
    lowering->code.root->children.items[lowering->code.root->children.count - 1] = slots;
    if (!lowering->is_for_host) {
        FOR_EACH (Stmt, loop, lowering->mapping.shared_loops)
            limit_to_iteration(loop, first_of(lowering, loop_index));
        append_barrier(inside);
    }
    lowering->shares_writes = !lowering->is_for_host;
    lowering->flags |= GPCC_IN_WAVES;
    lowering->mapping.wave_count = waves->count;
}
