/* Moves tiles between the device's memory and a block's shared memory. All the block's threads take part,
   and neighbours among them go along whichever side is nearer in memory. */
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/tiling.h"
#include "target/device.h"

/* Inside the loop over the elements of a tile that one thread moves. */
typedef struct {
    Stmt *body;
    Variable *turn;
    Spot spot;
} Move;

const char *name_of_operand(const Operand *operand)
{
    const Access *access = operand->access;
    return access->path ? access->path->field->name : access->object->base->variable->name;
}

/* What only moves with the depth lies side by side, so that one wide load fetches a whole step. */
void declare_tiles(Tiling *tiling, const Section *loop)
{
    const Tiles *tiles = tiling->tiles;
    Type *step = new_record_type(
        format("%s_step_%d", tiling->lowering->offload->name, list_find(&tiles->sections, loop)));
    tiling->run = tiling->run > 0 ? tiling->run : WIDEST_ACCESS;
    FOR_EACH (const Operand, operand, loop->staged) {
        const Type *type = operand->access->type;
        const char *name = name_of_operand(operand);
        if (operand->side == SIDE_DEPTH) {
            map_put(&tiling->fields, operand,
                    add_field(step, format("%s_%d", name, step->fields.count), type));
            continue;
        }
        /* The padding puts the elements of a column in different banks. */
        const long length = length_of(tiles, operand->side);
        const long padding = tiles->purpose == TILES_FOR_REUSE ? WIDEST_ACCESS / type->size : length > 1;
        map_put(&tiling->storage, operand,
                declare_shared_array(tiling->lowering, format("%s_tile", name),
                                     array_type(type, length + padding), tiles->depth + operand->reach));
        while (tiling->run > 1 && tiling->run * type->size > WIDEST_ACCESS)
            tiling->run /= 2;
    }
    const Variable *steps =
        step->fields.count > 0 ? declare_shared_array(tiling->lowering, "steps", step, tiles->depth) : NULL;
    FOR_EACH (const Operand, operand, loop->staged)
        if (operand->side == SIDE_DEPTH)
            map_put(&tiling->storage, operand, steps);
}

Expr *in_memory(const Tiling *tiling, const Operand *operand, const Spot *spot)
{
    Lowering *lowering = tiling->lowering;
    const Array *array = map_get(&lowering->offload->array_of, operand->access->object);
    Expr *pointer = new_convert(argument_reference(lowering, ARGUMENT_DEVICE, array),
                                pointer_type(operand->access->type));
    return new_dereference(
        new_offset(pointer, value_at_spot(tiling, &operand->place, spot, name_of_operand(operand))));
}

static Expr *shifted(const Expr *value, long shift)
{
    Expr *copy = copy_expr(value, NULL);
    return shift == 0 ? copy : new_binary(OP_ADD, copy, new_int(shift));
}

Expr *in_tile(const Tiling *tiling, const Operand *operand, const Spot *spot, long shift)
{
    Expr *step = element_of(new_reference(map_get(&tiling->storage, operand)),
                            shifted(spot->along[SIDE_DEPTH], shift));
    if (operand->side == SIDE_DEPTH)
        return new_member(step, map_get(&tiling->fields, operand));
    return element_of(step, copy_expr(spot->along[operand->side], NULL));
}

static int count_threads(const Tiles *tiles)
{
    return tiles->block_width * tiles->threads[SIDE_ROW];
}

static int count_elements(const Tiles *tiles, const Operand *operand, long steps)
{
    return (int)steps * (operand->side == SIDE_DEPTH ? 1 : length_of(tiles, operand->side));
}

static int count_turns(const Tiles *tiles, const Operand *operand, long steps)
{
    return (count_elements(tiles, operand, steps) + count_threads(tiles) - 1) / count_threads(tiles);
}

static Move begin_move(const Tiling *tiling, Stmt *block, const Operand *operand, long steps)
{
    static const char *const names[] = {"column", "row", "batch", "depth"};
    const Tiles *tiles = tiling->tiles;
    const int threads = count_threads(tiles);
    const Side side = operand->side;
    const bool is_depth_fast =
        side == SIDE_DEPTH ||
        (is_near(operand, SIDE_DEPTH) && (tiles->purpose == TILES_FOR_REUSE || !is_near(operand, side)));
    const Side fast = is_depth_fast ? SIDE_DEPTH : side;
    const int width = is_depth_fast ? (int)steps : length_of(tiles, side);

    const Stmt *loop = append_unrolled_loop(block, "turn", count_turns(tiles, operand, steps));
    Move move = {.body = loop->body, .turn = loop->variable};
    Expr *number = new_binary(OP_ADD, times(new_reference(move.turn), threads), new_reference(tiling->rank));
    if (count_elements(tiles, operand, steps) % threads != 0)
        move.body = append_if(move.body, new_binary(OP_LESS, copy_expr(number, NULL),
                                                    new_int(count_elements(tiles, operand, steps))));
    /* Where the turns divide evenly, the device's compiler sees what they have in common. */
    const bool is_even = threads % width == 0;
    Expr *within = is_even ? new_reference(tiling->rank) : number;
    Expr *line = new_binary(OP_DIVIDE, copy_expr(within, NULL), new_int(width));
    if (is_even)
        line = new_binary(OP_ADD, times(new_reference(move.turn), threads / width), line);
    move.spot.along[fast] =
        new_reference(declare_in(move.body, names[fast], new_binary(OP_REMAINDER, within, new_int(width))));
    if (side != SIDE_DEPTH) {
        const Side slow = is_depth_fast ? side : SIDE_DEPTH;
        move.spot.along[slow] = new_reference(declare_in(move.body, names[slow], line));
    }
    return move;
}

static Expr *is_in_box(const Tiling *tiling, const Spot *spot, Side side)
{
    return new_binary(OP_LESS, coordinate_at(tiling, spot, side), new_reference(tiling->end[side]));
}

/* That some iteration uses the operand in the step at the spot. */
static Expr *is_used(const Tiling *tiling, const Operand *operand, const Spot *spot)
{
    Expr *test = is_in_box(tiling, spot, SIDE_DEPTH);
    if (operand->side != SIDE_DEPTH)
        test = conjoin(is_in_box(tiling, spot, operand->side), test);
    return conjoin(test, meets_limits(tiling, &operand->limits, spot));
}

Variable *declare_registers(const Tiling *tiling, Stmt *block, const Operand *operand)
{
    const Type *type = array_type(operand->access->type,
                                  count_turns(tiling->tiles, operand, tiling->tiles->depth + operand->reach));
    FOR_EACH (const Tap, tap, operand->taps)
        if (tap->is_loaded)
            return declare_in(block, format("%s_next", name_of_operand(operand)),
                              new_expr(EXPR_AGGREGATE, type, 0));
    return NULL;
}

/* In a plain box, a place beyond the edge stands for the last one, which spares a branch. */
static void stay_inside(const Tiling *tiling, Spot *spot)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!spot->along[side])
            continue;
        Expr *room =
            new_binary(OP_SUBTRACT, new_reference(tiling->end[side]), new_reference(tiling->corner[side]));
        spot->along[side] =
            new_binary(OP_MINIMUM, spot->along[side], new_binary(OP_SUBTRACT, room, new_int(1)));
    }
}

void append_fetch(const Tiling *tiling, Stmt *block, const Operand *operand, Variable *registers, int ahead)
{
    Move move = begin_move(tiling, block, operand, tiling->tiles->depth + operand->reach);
    const Expr *depth = move.spot.along[SIDE_DEPTH];
    move.spot.along[SIDE_DEPTH] = shifted(depth, ahead);
    if (operand->limits.count == 0 && operand->reach == 0 && !operand->is_in_written_array) {
        stay_inside(tiling, &move.spot);
    } else {
        Expr *is_wanted = NULL;
        FOR_EACH (const Tap, tap, operand->taps) {
            Spot step = move.spot;
            step.along[SIDE_DEPTH] = shifted(depth, ahead - tap->shift);
            Expr *test = is_used(tiling, operand, &step);
            if (tap->shift > 0)
                test =
                    conjoin(new_binary(OP_GREATER_EQUAL, copy_expr(depth, NULL), new_int(tap->shift)), test);
            if (tap->is_loaded)
                is_wanted = is_wanted ? new_binary(OP_OR, is_wanted, test) : test;
        }
        move.body = append_if(move.body, is_wanted);
    }
    append_assign(move.body, element_of(new_reference(registers), new_reference(move.turn)),
                  in_memory(tiling, operand, &move.spot));
}

void append_commit(const Tiling *tiling, Stmt *block, const Operand *operand, Variable *registers)
{
    const Move move = begin_move(tiling, block, operand, tiling->tiles->depth + operand->reach);
    append_assign(move.body, in_tile(tiling, operand, &move.spot, 0),
                  element_of(new_reference(registers), new_reference(move.turn)));
}

void append_write_back(const Tiling *tiling, Stmt *block, const Operand *operand, const Tap *tap)
{
    const Move move = begin_move(tiling, block, operand, tiling->tiles->depth);
    Spot element = move.spot;
    element.along[SIDE_DEPTH] = shifted(move.spot.along[SIDE_DEPTH], tap->shift);
    append_assign(append_if(move.body, is_used(tiling, operand, &move.spot)),
                  in_memory(tiling, operand, &element), in_tile(tiling, operand, &move.spot, tap->shift));
}
