/* Gives each iteration to a team: its lanes share out the inner loops, and fold what those accumulate. */
#include <limits.h>
#include <math.h>

#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "transform/kernel/lowering.h"

static Expr *team_fold(const Lowering *lowering, Operator op, Expr *value)
{
    Expr *fold =
        new_expr(EXPR_INTRINSIC, value->type, 2, value, new_integer(int_type(), lowering->team_width));
    fold->intrinsic = INTRINSIC_TEAM_SUM;
    fold->op = op;
    return fold;
}

static void append_team_barrier(const Lowering *lowering, Stmt *block)
{
    Expr *barrier = new_expr(EXPR_INTRINSIC, void_type(), 1, new_integer(int_type(), lowering->team_width));
    barrier->intrinsic = INTRINSIC_TEAM_BARRIER;
    append_stmt(block, new_evaluate(barrier));
}

static Expr *is_first_lane(const Lowering *lowering)
{
    return new_binary(OP_EQUAL, new_reference(lowering->lane), new_integer(int_type(), 0));
}

static Expr *is_equal(Variable *variable, Expr *value)
{
    return new_binary(OP_EQUAL, new_reference(variable), value);
}

/* The statements that go around one shared loop. */
typedef struct {
    Stmt *before, *after;
    List stamps; /* of Expr: to be replaced by the loop's counter, once it has one */
} Frame;

static void fold_element(const Lowering *lowering, const Fold *fold, Frame *frame)
{
    const Group *group = &fold->group;
    const Type *type = group->cell_type;
    Variable *part = declare_in(frame->before, "part", identity_of(group->op, type));
    Variable *element = declare_in(frame->before, "element", new_integer(pointer_type(type), 0));
    const Access *write = group->writes.items[0];
    Expr *address = new_address(detach(copy_of(lowering, write->node)));
    FOR_EACH (const Access, access, group->accesses)
        *(Expr *)copy_of(lowering, access->node) = *new_reference(part);
    Expr *cause = copy_of(lowering, write->cause);
    *cause = *new_comma(new_assign(new_reference(element), address), detach(cause));

    append_assign(frame->after, new_reference(part), team_fold(lowering, group->op, new_reference(part)));
    Stmt *store =
        append_if(frame->after, new_binary(OP_AND, is_first_lane(lowering), new_reference(element)));
    append_assign(store, new_dereference(new_reference(element)),
                  combined(group, new_dereference(new_reference(element)), new_reference(part)));
}

/* Zeros of either sign compare equal, and the loop would have kept the first. */
static void fold_real_choice(const Lowering *lowering, const Fold *fold, Variable *held, Frame *frame)
{
    Variable *found_at = declare_in(frame->before, format("%s_found_at", held->name), new_long(-1));
    Expr *stamp = new_long(0);
    list_append(&frame->stamps, stamp);
    append_assign(copy_of(lowering, fold->choice->body), new_reference(found_at), stamp);

    Variable *best =
        declare_in(frame->after, "best", team_fold(lowering, fold->group.op, new_reference(held)));
    Stmt *is_zero = append_if(frame->after, is_equal(best, new_real(held->type, 0)));
    Expr *own =
        new_conditional(is_equal(held, new_real(held->type, 0)), new_reference(found_at), new_long(LONG_MAX));
    Variable *first = declare_in(is_zero, "first", team_fold(lowering, OP_MINIMUM, own));
    Expr *zero = new_conditional(is_equal(first, new_reference(found_at)), new_reference(held),
                                 identity_of(OP_ADD, held->type));
    append_assign(is_zero, new_reference(best), team_fold(lowering, OP_ADD, zero));
    append_assign(frame->after, new_reference(held), new_reference(best));
}

/* fmax and fmin pass over a NaN, unless there is nothing else. */
static void fold_extreme(const Lowering *lowering, Operator op, Variable *held, Stmt *after)
{
    Expr *worst = new_real(held->type, op == OP_MAXIMUM ? -INFINITY : INFINITY);
    Expr *number = new_conditional(is_equal(held, new_reference(held)), new_reference(held), worst);
    Stmt *has_number = append_if(after, team_fold(lowering, OP_BIT_OR, is_equal(held, new_reference(held))));
    append_assign(has_number, new_reference(held), team_fold(lowering, op, number));
}

static void fold_variable(const Lowering *lowering, const Fold *fold, Frame *frame)
{
    const Group *group = &fold->group;
    Variable *held =
        fold->cell ? map_get(&lowering->own, fold->cell) : copy_of(lowering, group->region->variable);
    if (group->extreme) {
        fold_extreme(lowering, group->op, held, frame->after);
    } else if (fold->choice && held->type->kind == TYPE_REAL) {
        fold_real_choice(lowering, fold, held, frame);
    } else {
        if (!fold->choice)
            append_assign(append_if(frame->before, new_reference(lowering->lane)), new_reference(held),
                          identity_of(group->op, held->type));
        append_assign(frame->after, new_reference(held), team_fold(lowering, group->op, new_reference(held)));
    }
}

static void lower_team_loop(Lowering *lowering, const TeamLoop *shared)
{
    Frame frame = {new_block(), new_block(), {0}};
    if (shared->writes_memory)
        append_team_barrier(lowering, frame.before);
    FOR_EACH (const Fold, fold, shared->folds) {
        if (fold->is_in_memory)
            fold_element(lowering, fold, &frame);
        else
            fold_variable(lowering, fold, &frame);
    }
    if (shared->writes_memory)
        append_team_barrier(lowering, frame.after);

    Stmt *loop = share_among_lanes(lowering, shared->level);
    /* The last rows to finish have the card to themselves, and need many loads under way to use it. */
    if (lowering->is_narrow && is_light(lowering, shared->level))
        loop->name = "unroll 8";
    FOR_EACH (Expr, stamp, frame.stamps)
        *stamp = *new_convert(new_reference(loop->variable), long_type());
    /* The first clause may set a variable that is folded, so the frame goes inside it. */
    Stmt *block = copy_of(lowering, shared->level->loop);
    block->children.count--;
    list_extend(&block->children, &frame.before->children);
    list_append(&block->children, loop);
    list_extend(&block->children, &frame.after->children);
}

static void lower_solo(const Lowering *lowering, const Solo *solo)
{
    Stmt *block = copy_of(lowering, solo->block);
    Stmt *guarded = new_block();
    append_team_barrier(lowering, guarded);
    Stmt *body = append_if(guarded, is_first_lane(lowering));
    for (int i = solo->first; i < solo->end; i++)
        append_stmt(body, block->children.items[i]);
    block->children.items[solo->first] = guarded;
    if (solo->is_last)
        block->children.count = solo->first + 1;
    else
        append_team_barrier(lowering, guarded);
}

void lower_teams(Lowering *lowering, const Teams *teams)
{
    lowering->team_width = teams->width;
    Expr *lane = new_binary(OP_BIT_AND, axis_intrinsic(INTRINSIC_LOCAL_INDEX, 0),
                            new_integer(int_type(), teams->width - 1));
    lowering->lane = declare_own(lowering, NULL, "lane", int_type(), lane);
    lowering->is_narrow = teams->is_narrow;
    FOR_EACH (const Solo, solo, teams->solos)
        lower_solo(lowering, solo);
    FOR_EACH (const TeamLoop, loop, teams->loops)
        lower_team_loop(lowering, loop);
    lowering->is_narrow = false;
}
