/* A scan takes two passes over pieces of the loop. The first finds each piece's total. The second starts from
   the totals before its piece, and runs the iterations: a host thread one by one, and a block of threads a
   round at a time, after they have scanned their iterations' shares. */
#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "transform/kernel/lowering.h"

enum {
    SEGMENT = 16, /* threads whose shares one of them scans */
    ROUND = SEGMENT * SEGMENT,
    /* Each piece folds the totals before it, so there are just enough to fill a card or a host. */
    MOST_DEVICE_PIECES = 1024,
    MOST_HOST_PIECES = 256,
    LEAST_HOST_ROUNDS = 16
};

/* One scan as a routine has it. */
typedef struct {
    const Group *group;
    const Field *total;
    Variable *own;   /* what the loop's code uses */
    Variable *first; /* its value before the loop */
    Variable *carry; /* its value before the round at hand; on the host, 'own' itself */
    Variable *shares, *segments;
} Running;

typedef struct {
    Lowering *lowering;
    List running; /* of Running */
    Variable *piece, *begin, *end, *round;
} Pass;

static Polynomial piece_length(const Plan *plan, bool is_for_host)
{
    const Polynomial count = ((const Link *)plan->chain.items[0])->level->count;
    const Polynomial rounds =
        divided_up(count, ROUND * (is_for_host ? MOST_HOST_PIECES : MOST_DEVICE_PIECES));
    return scale(maximum_of(rounds, constant(is_for_host ? LEAST_HOST_ROUNDS : 1)), ROUND);
}

static Polynomial count_pieces(const Offload *offload, bool is_for_host)
{
    const Polynomial length = piece_length(offload->plan, is_for_host);
    return add_constant(quotient_of(add_constant(offload->iterations, -1), length), 1);
}

void define_totals(Offload *offload)
{
    Type *record = new_record_type(format("%s_totals", offload->name));
    FOR_EACH (const Scan, scan, offload->plan->scans)
        (void)add_field(record, format("total_%d", scan_index), scan->group->cell_type);
    offload->totals = record;
    offload->totals_size = record->size * MOST_DEVICE_PIECES;
}

static Expr *total_at(const Pass *pass, const Running *running, Variable *piece)
{
    Expr *totals = new_convert(argument_reference(pass->lowering, ARGUMENT_TOTALS, NULL),
                               pointer_type(pass->lowering->offload->totals));
    return new_member(new_dereference(new_offset(totals, new_reference(piece))), running->total);
}

/* A maximum has no identity, but taking in the first value again changes nothing. */
static Expr *neutral_value(const Running *running)
{
    const Group *group = running->group;
    const bool has_identity = group->extreme || (group->op != OP_MAXIMUM && group->op != OP_MINIMUM);
    return has_identity ? identity_of(group->op, group->cell_type) : new_reference(running->first);
}

static void take_in(Stmt *block, const Running *running, Variable *into, Expr *value)
{
    append_assign(block, new_reference(into), combined(running->group, new_reference(into), value));
}

static Expr *thread_number(void)
{
    return axis_intrinsic(INTRINSIC_LOCAL_INDEX, 0);
}

static Expr *own_segment(void)
{
    return new_binary(OP_DIVIDE, thread_number(), new_int(SEGMENT));
}

/* Segments are padded, so that the threads that scan them use different banks. */
static Expr *own_share(const Running *running)
{
    return element_of(new_reference(running->shares), new_binary(OP_ADD, thread_number(), own_segment()));
}

static void scan_segment(Stmt *block, const Running *running)
{
    Variable *sum = declare_in(block, "sum", neutral_value(running));
    Stmt *loop = append_unrolled_loop(block, "member", SEGMENT);
    Expr *place =
        element_of(new_reference(running->shares),
                   new_binary(OP_ADD, new_binary(OP_MULTIPLY, thread_number(), new_int(SEGMENT + 1)),
                              new_reference(loop->variable)));
    Variable *share = declare_in(loop->body, "share", copy_expr(place, NULL));
    append_assign(loop->body, place, new_reference(sum));
    take_in(loop->body, running, sum, new_reference(share));
    append_assign(block, element_of(new_reference(running->segments), thread_number()), new_reference(sum));
}

/* Each thread brings its share in 'own', and finds there the value before it. The carry takes in all. */
static void scan_block(const Pass *pass, Stmt *block)
{
    FOR_EACH (const Running, running, pass->running)
        append_assign(block, own_share(running), new_reference(running->own));
    append_barrier(block);
    Stmt *few = append_if(block, new_binary(OP_LESS, thread_number(), new_int(SEGMENT)));
    append_barrier(block);
    FOR_EACH (const Running, running, pass->running) {
        scan_segment(few, running);
        Stmt *loop = append_unrolled_loop(block, "segment", SEGMENT);
        append_assign(
            append_if(loop->body, new_binary(OP_EQUAL, new_reference(loop->variable), own_segment())),
            new_reference(running->own), new_reference(running->carry));
        take_in(loop->body, running, running->carry,
                element_of(new_reference(running->segments), new_reference(loop->variable)));
        take_in(block, running, running->own, own_share(running));
    }
}

static void fold_earlier_totals(const Pass *pass, Stmt *block)
{
    const bool is_for_host = pass->lowering->is_for_host;
    Stmt *loop = append_counting_loop(block, "earlier", new_long(0), new_reference(pass->piece),
                                      new_long(is_for_host ? 1 : ROUND));
    if (is_for_host) {
        FOR_EACH (const Running, running, pass->running)
            take_in(loop->body, running, running->carry, total_at(pass, running, loop->variable));
        return;
    }
    Variable *other = declare_in(
        loop->body, "other",
        new_binary(OP_ADD, new_reference(loop->variable), new_convert(thread_number(), long_type())));
    FOR_EACH (const Running, running, pass->running)
        append_assign(loop->body, new_reference(running->own),
                      new_conditional(new_binary(OP_LESS, new_reference(other), new_reference(pass->piece)),
                                      total_at(pass, running, other), neutral_value(running)));
    scan_block(pass, loop->body);
}

/* A copy of the loop that only updates the running values. */
static Stmt *slice_of(const Lowering *lowering, const Stmt *loop)
{
    Map copies = {0};
    Stmt *slice = copy_stmt(loop, &copies);
    FOR_EACH (const Cut, cut, lowering->plan->cuts) {
        Expr *update = cut->update ? map_get(&copies, copy_of(lowering, cut->update->cause)) : NULL;
        FOR_EACH (const Scan, scan, lowering->plan->scans)
            if (update && scan->store == cut->update)
                update = update->operands[1];
        Stmt *statement = map_get(&copies, copy_of(lowering, cut->statement));
        *statement = update ? *new_evaluate(update) : *new_block();
    }
    return slice;
}

static Running *begin_running(Lowering *lowering, const Scan *scan, const Field *total, Stmt *block)
{
    Running *running = NEW(Running);
    *running = (Running){.group = scan->group, .total = total, .own = map_get(&lowering->own, scan->group)};
    const char *name = running->own->name;
    running->first = declare_in(block, format("%s_first", name), new_reference(running->own));
    running->carry = running->own;
    if (scan->store) {
        Expr *cause = copy_of(lowering, scan->store->cause);
        *cause =
            *new_assign(cause->operands[0], new_assign(new_reference(running->own), stored_value(cause)));
    }
    if (lowering->is_for_host)
        return running;
    running->carry = declare_in(block, format("%s_carry", name), new_reference(running->own));
    running->shares =
        declare_shared_array(lowering, format("%s_shares", name), running->own->type, ROUND + SEGMENT);
    running->segments =
        declare_shared_array(lowering, format("%s_segments", name), running->own->type, SEGMENT);
    return running;
}

/* Takes the loop over a piece, or in a kernel over one iteration, out of the root. */
static Stmt *lower_iterations(const Pass *pass)
{
    Lowering *lowering = pass->lowering;
    Expr *first = lowering->is_for_host ? new_reference(pass->begin)
                                        : new_binary(OP_ADD, new_reference(pass->round),
                                                     new_convert(thread_number(), long_type()));
    lowering->piece = &(Share){copy_expr(first, NULL), new_reference(pass->end), new_long(1)};
    lower_levels(lowering);
    lowering->piece = NULL;
    Stmt *loop = lowering->root->children.items[--lowering->root->children.count];
    if (!lowering->is_for_host)
        limit_to_iteration(loop, first);
    return loop;
}

static void fill_piece(Pass *pass, Stmt *block, bool is_first)
{
    Lowering *lowering = pass->lowering;
    FOR_EACH (const Running, running, pass->running)
        append_assign(block, new_reference(running->carry),
                      is_first ? neutral_value(running) : new_reference(running->first));
    if (!is_first)
        fold_earlier_totals(pass, block);
    if (!lowering->is_for_host) {
        Stmt *rounds = append_counting_loop(block, "round", new_reference(pass->begin),
                                            new_reference(pass->end), new_long(ROUND));
        pass->round = rounds->variable;
        block = rounds->body;
        FOR_EACH (const Running, running, pass->running)
            append_assign(block, new_reference(running->own), neutral_value(running));
    }
    Stmt *loop = lower_iterations(pass);
    if (is_first || !lowering->is_for_host)
        append_stmt(block, slice_of(lowering, loop));
    if (!lowering->is_for_host)
        scan_block(pass, block);
    if (!is_first)
        append_stmt(block, loop);
}

void lower_scan(Lowering *lowering, bool is_first)
{
    const Offload *offload = lowering->offload;
    Pass pass = {.lowering = lowering};
    FOR_EACH (const Scan, scan, lowering->plan->scans)
        list_append(&pass.running, begin_running(lowering, scan, offload->totals->fields.items[scan_index],
                                                 lowering->start));
    Stmt *around = new_block();
    Stmt *pieces = append_loop_over_units(lowering, around, "piece",
                                          count_pieces(offload, lowering->is_for_host), ROUND);
    Stmt *body = pieces->body;
    Expr *length = host_number(lowering, piece_length(lowering->plan, lowering->is_for_host), "piece_length");
    pass.piece = pieces->variable;
    pass.begin = declare_in(body, "piece_begin", new_binary(OP_MULTIPLY, new_reference(pass.piece), length));
    pass.end = declare_in(body, "piece_end",
                          new_binary(OP_MINIMUM,
                                     new_binary(OP_ADD, new_reference(pass.begin), copy_expr(length, NULL)),
                                     host_number(lowering, offload->iterations, "count")));
    fill_piece(&pass, body, is_first);
    append_stmt(lowering->root, pieces);
    lowering->flags |= GPCC_SCANS;
    if (!is_first)
        return;
    if (!lowering->is_for_host)
        body = append_if(body, new_binary(OP_EQUAL, thread_number(), new_int(0)));
    FOR_EACH (const Running, running, pass.running)
        append_assign(body, total_at(&pass, running, pass.piece), new_reference(running->carry));
}
