/* Builds a kernel in which each block takes a tile of iterations through their sequential loop together.
   A variable that lasts through that loop becomes an array, with an element for each of a thread's
   iterations. All loops over those are unrolled, so the arrays are registers. */
#include "analysis/polyhedra/ranges.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "transform/kernel/lowering.h"

enum {
    WIDEST_LOAD = 16 /* bytes that a thread can read from shared memory at once */
};

typedef struct {
    Lowering *lowering;
    const Tiles *tiles;
    Stmt *body;                    /* of the loop over tiles */
    Variable *corner[SIDE_COUNT];  /* the first iteration of the tile at hand */
    Variable *end[SIDE_COUNT];     /* of all iterations */
    Variable *index[SIDE_COUNT];   /* the user's */
    const Expr *start[SIDE_COUNT]; /* its first value */
    Variable *rank;                /* of the thread in its block */
    int run;                       /* a thread's iterations come in runs of neighbours, for wide loads */
    Map storage;                   /* from a Variable or an Operand to the array that stands for it */
    Map fields;                    /* from an Operand that only moves with the depth to its Field */
} Builder;

/* Inside the loops over a thread's iterations. */
typedef struct {
    Stmt *body;
    Variable *turn[2];
    Variable *place[SIDE_COUNT]; /* counted from the tile's corner; no depth outside the sequential loop */
} Visit;

static const char *const side_names[] = {"column", "row", "depth"};

static int length_of(const Tiles *tiles, Side side)
{
    return side == SIDE_DEPTH ? tiles->depth : tiles->threads[side] * tiles->shares[side];
}

static Expr *times(Expr *value, long factor)
{
    return factor == 1 ? value : new_binary(OP_MULTIPLY, value, new_int(factor));
}

static void find_index(Builder *builder, Side side)
{
    const Stmt *loop = copy_of(builder->lowering, builder->tiles->levels[side]->loop);
    const Stmt *first = loop->children.items[0];
    const bool is_declared = first->kind == STMT_DECLARE;
    builder->index[side] = is_declared ? first->variable : first->value->operands[0]->variable;
    builder->start[side] = is_declared ? first->value : first->value->operands[1];
}

static Expr *iteration_at(const Builder *builder, Side side, Variable *place)
{
    return new_binary(OP_ADD, new_reference(builder->corner[side]), new_reference(place));
}

static Expr *index_at(const Builder *builder, Side side, Variable *place)
{
    const Induction *induction = builder->tiles->levels[side]->inductions.items[0];
    Expr *distance = new_convert(iteration_at(builder, side, place), long_type());
    if (constant_term(induction->step) != 1)
        distance = new_binary(OP_MULTIPLY, distance, new_long(constant_term(induction->step)));
    const Type *type = builder->index[side]->type;
    const Type *wide = type->size >= (long)sizeof(long) ? type : long_type();
    return new_convert(new_binary(OP_ADD, new_convert(copy_expr(builder->start[side], &(Map){0}), wide),
                                  new_convert(distance, wide)),
                       type);
}

static Expr *place_of_turn(const Builder *builder, Side side, Variable *turn)
{
    const Tiles *tiles = builder->tiles;
    const int run = tiles->shares[side] < builder->run ? tiles->shares[side] : builder->run;
    Expr *runs = times(new_binary(OP_DIVIDE, new_reference(turn), new_int(run)), tiles->threads[side]);
    Expr *first = times(new_binary(OP_ADD, runs, axis_intrinsic(INTRINSIC_LOCAL_INDEX, (int)side)), run);
    return new_binary(OP_ADD, first, new_binary(OP_REMAINDER, new_reference(turn), new_int(run)));
}

/* With no 'step' of the sequential loop, it leaves out the iterations beyond the edge. */
static Visit visit_iterations(const Builder *builder, Stmt *block, Variable *step)
{
    Visit visit = {.body = block, .place[SIDE_DEPTH] = step};
    for (int side = SIDE_ROW; side >= SIDE_COLUMN; side--) {
        if (!builder->tiles->levels[side])
            continue;
        const Stmt *loop = append_unrolled_loop(visit.body, format("%s_turn", side_names[side]),
                                                builder->tiles->shares[side]);
        visit.body = loop->body;
        visit.turn[side] = loop->variable;
        visit.place[side] =
            declare_in(visit.body, side_names[side], place_of_turn(builder, side, loop->variable));
        if (!step)
            visit.body =
                append_if(visit.body, new_binary(OP_LESS, iteration_at(builder, side, visit.place[side]),
                                                 new_reference(builder->end[side])));
    }
    return visit;
}

static void declare_state(Builder *builder, const void *owner, const char *name, const Type *type)
{
    for (int side = SIDE_COLUMN; side <= SIDE_ROW && builder->tiles->levels[side]; side++)
        type = array_type(type, builder->tiles->shares[side]);
    map_put(&builder->storage, owner, declare_in(builder->body, name, new_expr(EXPR_AGGREGATE, type, 0)));
}

static Expr *state_of(const Builder *builder, const Visit *visit, const void *owner)
{
    Expr *state = new_reference(map_get(&builder->storage, owner));
    for (int side = SIDE_ROW; side >= SIDE_COLUMN; side--)
        if (visit->turn[side])
            state = element_of(state, new_reference(visit->turn[side]));
    return state;
}

static const char *name_of(const Operand *operand)
{
    const Access *access = operand->access;
    return access->path ? access->path->field->name : access->region->base->variable->name;
}

static void declare_states(Builder *builder)
{
    const Lowering *lowering = builder->lowering;
    List variables = list_copy(&lowering->variables);
    FOR_EACH (const Stmt, statement, builder->tiles->before)
        if (statement->kind == STMT_DECLARE)
            list_append(&variables, copy_of(lowering, statement->variable));
    FOR_EACH (const Variable, variable, variables) {
        bool is_index = false;
        for (int side = 0; side < SIDE_COUNT; side++)
            is_index |= builder->index[side] == variable;
        if (!is_index)
            declare_state(builder, variable, variable->name, variable->type);
    }
    FOR_EACH (const Operand, operand, builder->tiles->held)
        declare_state(builder, operand, format("%s_held", name_of(operand)), operand->access->type);
}

/* Appends the user's statements, in terms of the iteration being visited. */
static void append_statements(const Builder *builder, const Visit *visit, const List *statements)
{
    Stmt *block = new_block();
    FOR_EACH (const Stmt, original, *statements) {
        Stmt *statement = copy_of(builder->lowering, original);
        if (statement->kind != STMT_DECLARE || !map_get(&builder->storage, statement->variable))
            append_stmt(block, statement);
        else if (statement->value)
            append_assign(block, new_reference(statement->variable), statement->value);
    }
    Variable *indices[SIDE_COUNT] = {0};
    const Nodes nodes = nodes_of_stmt(block);
    FOR_EACH (Expr, node, nodes.expressions) {
        if (node->kind == EXPR_VARIABLE && map_get(&builder->storage, node->variable))
            *node = *state_of(builder, visit, node->variable);
        for (int side = 0; side < SIDE_COUNT; side++) {
            if (node->kind != EXPR_VARIABLE || !builder->tiles->levels[side] ||
                node->variable != builder->index[side])
                continue;
            if (!indices[side])
                indices[side] = declare_in(visit->body, node->variable->name,
                                           index_at(builder, side, visit->place[side]));
            node->variable = indices[side];
        }
    }
    list_extend(&visit->body->children, &block->children);
}

/* With 'stays_inside', a place beyond the edge stands for the last one. */
static Expr *in_memory(const Builder *builder, const Operand *operand, Variable *const *places,
                       bool stays_inside)
{
    Lowering *lowering = builder->lowering;
    const Array *array = map_get(&lowering->offload->array_of, operand->access->region);
    Expr *pointer = new_convert(argument_reference(lowering, ARGUMENT_DEVICE, array),
                                pointer_type(operand->access->type));
    if (!is_zero(operand->origin))
        pointer = new_offset(pointer,
                             host_number(lowering, operand->origin, format("%s_origin", name_of(operand))));
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (is_zero(operand->strides[side]))
            continue;
        Expr *iteration = iteration_at(builder, side, places[side]);
        if (stays_inside)
            iteration = new_binary(OP_MINIMUM, iteration,
                                   new_binary(OP_SUBTRACT, new_reference(builder->end[side]), new_int(1)));
        if (!are_equal(operand->strides[side], constant(1)))
            iteration = new_binary(
                OP_MULTIPLY, new_convert(iteration, long_type()),
                host_number(lowering, operand->strides[side], format("%s_pitch", name_of(operand))));
        pointer = new_offset(pointer, iteration);
    }
    return new_dereference(pointer);
}

/* The other side that a staged operand moves along, or else the depth. */
static Side side_of(const Operand *operand)
{
    if (!is_zero(operand->strides[SIDE_COLUMN]))
        return SIDE_COLUMN;
    return is_zero(operand->strides[SIDE_ROW]) ? SIDE_DEPTH : SIDE_ROW;
}

static Variable *declare_shared(const Builder *builder, const char *name, const Type *step)
{
    return declare_shared_array(builder->lowering, name, step, builder->tiles->depth);
}

/* What only moves with the depth lies side by side, so that one wide load fetches a whole step. */
static void declare_tiles(Builder *builder)
{
    Type *step = new_record_type(format("%s_step", builder->lowering->offload->name));
    FOR_EACH (const Operand, operand, builder->tiles->staged) {
        const Type *type = operand->access->type;
        if (side_of(operand) == SIDE_DEPTH) {
            map_put(&builder->fields, operand,
                    add_field(step, format("%s_%d", name_of(operand), step->fields.count), type));
            continue;
        }
        /* The padding puts the elements of a column in different banks. */
        const long length = length_of(builder->tiles, side_of(operand)) + WIDEST_LOAD / type->size;
        map_put(&builder->storage, operand,
                declare_shared(builder, format("%s_tile", name_of(operand)), array_type(type, length)));
        while (builder->run > 1 && builder->run * type->size > WIDEST_LOAD)
            builder->run /= 2;
    }
    const Variable *steps = step->fields.count > 0 ? declare_shared(builder, "steps", step) : NULL;
    FOR_EACH (const Operand, operand, builder->tiles->staged)
        if (side_of(operand) == SIDE_DEPTH)
            map_put(&builder->storage, operand, steps);
}

static Expr *in_tile(const Builder *builder, const Operand *operand, Variable *const *places)
{
    Expr *step =
        element_of(new_reference(map_get(&builder->storage, operand)), new_reference(places[SIDE_DEPTH]));
    if (side_of(operand) == SIDE_DEPTH)
        return new_member(step, map_get(&builder->fields, operand));
    return element_of(step, new_reference(places[side_of(operand)]));
}

/* Neighbouring threads load along whichever side is nearer in memory. */
static void append_staging(const Builder *builder, Stmt *block, const Operand *operand)
{
    const Tiles *tiles = builder->tiles;
    const Side side = side_of(operand);
    const bool is_depth_near = stride_along(operand->access, tiles->levels[SIDE_DEPTH]) == STRIDE_NEAR;
    const Side fast = is_depth_near ? SIDE_DEPTH : side;
    const Side slow = is_depth_near ? side : SIDE_DEPTH;
    const int threads = tiles->threads[SIDE_COLUMN] * tiles->threads[SIDE_ROW];
    const int width = length_of(tiles, fast);
    const int height = side == SIDE_DEPTH ? 1 : length_of(tiles, slow);
    const int rows_at_once = threads / width;

    const Stmt *loop = append_unrolled_loop(block, "turn", (height + rows_at_once - 1) / rows_at_once);
    Stmt *body = loop->body;
    Variable *rank = builder->rank;
    Variable *places[SIDE_COUNT] = {0};
    places[slow] = declare_in(body, side == SIDE_DEPTH ? "round" : side_names[slow],
                              new_binary(OP_ADD, times(new_reference(loop->variable), rows_at_once),
                                         new_binary(OP_DIVIDE, new_reference(rank), new_int(width))));
    if (height % rows_at_once != 0)
        body = append_if(body, new_binary(OP_LESS, new_reference(places[slow]), new_int(height)));
    places[fast] =
        declare_in(body, side_names[fast], new_binary(OP_REMAINDER, new_reference(rank), new_int(width)));
    append_assign(body, in_tile(builder, operand, places), in_memory(builder, operand, places, true));
}

static void replace_accesses(const Builder *builder, const Operand *operand, const Expr *replacement)
{
    FOR_EACH (const Access, access, operand->accesses)
        *(Expr *)copy_of(builder->lowering, access->node) = *copy_expr(replacement, NULL);
}

static void append_sequential_loop(Builder *builder)
{
    const Tiles *tiles = builder->tiles;
    const Stmt *loop = append_counting_loop(builder->body, "first_depth", new_int(0),
                                            new_reference(builder->end[SIDE_DEPTH]), new_int(tiles->depth));
    builder->corner[SIDE_DEPTH] = loop->variable;
    FOR_EACH (const Operand, operand, tiles->staged)
        append_staging(builder, loop->body, operand);
    append_barrier(loop->body);

    Expr *left =
        new_binary(OP_SUBTRACT, new_reference(builder->end[SIDE_DEPTH]), new_reference(loop->variable));
    Variable *count =
        declare_in(loop->body, "step_count", new_binary(OP_MINIMUM, left, new_int(tiles->depth)));
    Stmt *steps = append_counting_loop(loop->body, "depth", new_int(0), new_reference(count), new_int(1));
    steps->name = tiles->levels[SIDE_ROW] ? "unroll 4" : "unroll 16";
    const Visit visit = visit_iterations(builder, steps->body, steps->variable);
    FOR_EACH (const Operand, operand, tiles->staged)
        replace_accesses(builder, operand, in_tile(builder, operand, visit.place));
    FOR_EACH (const Operand, operand, tiles->held)
        replace_accesses(builder, operand, state_of(builder, &visit, operand));
    append_statements(builder, &visit, &tiles->core);
    append_barrier(loop->body);
}

static void append_loop_over_tiles(Builder *builder, Side side)
{
    Lowering *lowering = builder->lowering;
    const Level *level = builder->tiles->levels[side];
    const bool is_windowed = side != SIDE_DEPTH && level->depth == 1;
    find_index(builder, side);
    Expr *end = is_windowed ? argument_reference(lowering, ARGUMENT_WINDOW_END, NULL)
                            : host_number(lowering, level->count, format("%s_count", side_names[side]));
    builder->end[side] =
        declare_in(lowering->prologue, format("%s_end", side_names[side]), new_convert(end, int_type()));
    if (side == SIDE_DEPTH)
        return;
    const int length = length_of(builder->tiles, side);
    Expr *first = times(axis_intrinsic(INTRINSIC_BLOCK_INDEX, (int)side), length);
    if (is_windowed)
        first = new_binary(OP_ADD,
                           new_convert(argument_reference(lowering, ARGUMENT_WINDOW_BEGIN, NULL), int_type()),
                           first);
    const Stmt *loop = append_counting_loop(builder->body, format("first_%s", side_names[side]), first,
                                            new_reference(builder->end[side]),
                                            times(axis_intrinsic(INTRINSIC_BLOCK_COUNT, (int)side), length));
    builder->corner[side] = loop->variable;
    builder->body = loop->body;
}

const Condition *when_tiles_apply(const Offload *offload, const Tiles *tiles)
{
    const Condition *when = tiles->when;
    List operands = list_copy(&tiles->staged);
    list_extend(&operands, &tiles->held);
    FOR_EACH (const Operand, operand, operands) {
        const Array *array = map_get(&offload->array_of, operand->access->region);
        if (array->flags != 0)
            return never();
        /* An operand's copy would miss a write through the other name. */
        FOR_EACH (const Alias, alias, offload->aliases)
            if (alias->first == array || alias->second == array)
                when = both(when, beyond(fails(alias->when), when));
    }
    return when;
}

static Expr *stamp_of(const Builder *builder, const Visit *visit)
{
    Level *const *levels = builder->tiles->levels;
    if (!levels[SIDE_ROW])
        return iteration_at(builder, SIDE_COLUMN, visit->place[SIDE_COLUMN]);
    const Side outer = levels[SIDE_ROW]->depth < levels[SIDE_COLUMN]->depth ? SIDE_ROW : SIDE_COLUMN;
    const Side inner = outer == SIDE_ROW ? SIDE_COLUMN : SIDE_ROW;
    Expr *before =
        new_binary(OP_MULTIPLY, new_convert(iteration_at(builder, outer, visit->place[outer]), long_type()),
                   new_convert(new_reference(builder->end[inner]), long_type()));
    return new_binary(OP_ADD, before,
                      new_convert(iteration_at(builder, inner, visit->place[inner]), long_type()));
}

/* Each iteration has had a note of its own, since those beyond the edge run too. */
static void gather_math_errors(const Builder *builder, const Visit *visit)
{
    Variable *note = builder->lowering->math_error;
    append_stmt(builder->lowering->prologue, new_declare(note, new_long(0)));
    append_assign(visit->body, new_reference(note),
                  new_binary(OP_MAXIMUM, new_reference(note), state_of(builder, visit, note)));
}

void lower_tiles(Lowering *lowering, const Tiles *tiles)
{
    Stmt *root = new_block();
    Builder builder = {.lowering = lowering, .tiles = tiles, .body = root, .run = WIDEST_LOAD};
    lowering->prologue = new_block();
    if (lowering->math_error)
        lift_variables(lowering, lowering->root, &(List){0}, &lowering->variables);
    declare_tiles(&builder);
    Expr *rank =
        new_binary(OP_ADD, times(axis_intrinsic(INTRINSIC_LOCAL_INDEX, 1), tiles->threads[SIDE_COLUMN]),
                   axis_intrinsic(INTRINSIC_LOCAL_INDEX, 0));
    builder.rank = declare_in(lowering->prologue, "rank", rank);
    for (int side = SIDE_DEPTH; side >= SIDE_COLUMN; side--)
        if (tiles->levels[side])
            append_loop_over_tiles(&builder, side);
    declare_states(&builder);

    const Visit first = visit_iterations(&builder, builder.body, NULL);
    if (lowering->now)
        append_assign(first.body, state_of(&builder, &first, lowering->now), stamp_of(&builder, &first));
    append_statements(&builder, &first, &tiles->before);
    FOR_EACH (const Operand, operand, tiles->held)
        append_assign(first.body, state_of(&builder, &first, operand),
                      in_memory(&builder, operand, first.place, false));
    append_sequential_loop(&builder);
    const Visit last = visit_iterations(&builder, builder.body, NULL);
    FOR_EACH (const Operand, operand, tiles->held)
        if (operand->is_written)
            append_assign(last.body, in_memory(&builder, operand, last.place, false),
                          state_of(&builder, &last, operand));
    append_statements(&builder, &last, &tiles->after);
    if (lowering->math_error)
        gather_math_errors(&builder, &last);
    lowering->root = root;
}
