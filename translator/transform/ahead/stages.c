#include "transform/ahead/stages.h"

#include "analysis/loops.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/effort.h"
#include "transform/ahead/fusion.h"

enum {
    /* Operations. Beside more than this a launch hardly counts, and a second kernel slows the build. */
    MAX_WEIGHT = 400,
    MAX_INNER_COUNT = 64
};

typedef struct {
    Function *function;
    const Map *offloads;
    const TranslateOptions *options;
    int *stage_count;
    List found; /* of Series */
} Search;

static bool has_clauses(const Directive *directive)
{
    return directive && (directive->clauses.count > 0 || directive->collapse || directive->block[0] ||
                         directive->grid || directive->condition);
}

static int count_axes(const Offload *offload)
{
    int count = 0;
    while (count < AXIS_COUNT && link_on_axis(offload->plan, count))
        count++;
    return count;
}

static int count_arrays_with(const Offload *offload, long flags)
{
    int count = 0;
    FOR_EACH (const Array, array, offload->arrays) {
        bool is_found = false;
        FOR_EACH (const Box, box, array->boxes)
            is_found |= (box->flags & flags) == flags;
        count += is_found;
    }
    return count;
}

/* Fused with a sum over its results, a dense matrix-vector product took a third longer. */
static bool has_long_iterations(const Plan *plan)
{
    const Level *innermost = ((const Link *)list_last(&plan->chain))->level;
    long weight = 0;
    FOR_EACH (const Level, level, plan->nest->levels) {
        const bool is_few = is_constant(level->count) && constant_term(level->count) <= MAX_INNER_COUNT;
        if (level->has_fixed_count && !is_few && !is_inside(innermost, level))
            return true;
        weight += level->weight;
    }
    return weight > MAX_WEIGHT;
}

/* A plain grid, in which threads share arrays and have only variables to themselves. */
static bool is_simple(const Offload *offload)
{
    const Plan *plan = offload->plan;
    FOR_EACH (const Group, group, plan->groups)
        if (group->assumption || (group->use != USE_SHARED && !group->is_whole_variable))
            return false;
    return !has_long_iterations(plan) && !plan->is_wavefront && plan->scans.count == 0 && !offload->doubt &&
           !plan->nest->prints && !plan->nest->stops && !has_clauses(plan->directive) &&
           (!offload->result || offload->result->type->size <= GPCC_REGION_RESULT_BYTES);
}

static const Own *find_own(const List *turns, const Variable *stand_in)
{
    FOR_EACH (const Turn, turn, *turns)
        FOR_EACH (const Own, own, turn->owns)
            if (own->stand_in == stand_in)
                return own;
    return NULL;
}

static bool names_any_own(Nodes nodes, const List *turns)
{
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_VARIABLE && find_own(turns, expr->variable))
            return true;
    return false;
}

/* Without this, the stand-in starts unset. */
static bool has_known_start(const Own *own, const List *all_turns)
{
    return !names_any_own(nodes_of_expr(own->initial), all_turns);
}

static bool names_variable(Nodes nodes, const Variable *variable)
{
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_VARIABLE && expr->variable == variable)
            return true;
    return false;
}

/* Makes the earlier stage's stand-in a local of each iteration, with the value that is on the device. */
static bool read_result(Stmt *loop, const Own *own, const Stage *source, int number)
{
    const long slot = (long)number * GPCC_REGION_RESULT_BYTES;
    Expr *value = value_on_device(source->offload, own->stand_in, copy_expr(own->initial, NULL), slot);
    Stmt header = *loop;
    header.body = NULL;
    if (!value || names_variable(nodes_of_stmt(&header), own->stand_in))
        return false;
    Stmt *body = new_block();
    append_stmt(body, new_declare(own->stand_in, value));
    list_extend(&body->children, &loop->body->children);
    loop->body = copy_stmt(body, &(Map){0});
    return true;
}

static bool read_results(Stage *stage, Stmt *loop, const Series *series)
{
    const Nodes nodes = nodes_of_stmt(loop);
    FOR_EACH (const Stage, source, series->stages)
        FOR_EACH (const Expr, expr, nodes.expressions) {
            const Own *own = expr->kind == EXPR_VARIABLE ? find_own(&source->turns, expr->variable) : NULL;
            if (own && list_add_unique(&stage->reads, own) && !read_result(loop, own, source, source_index))
                return false;
        }
    return true;
}

/* Sets the stand-ins in the loop's first clause. Returns a function that uses the live ones afterwards. */
static Function *surround(const Search *search, const Stage *stage, Stmt *loop, const List *all_turns)
{
    Function *holder = new_function(search->function->name, void_type());
    holder->unit = search->function->unit;
    holder->body = new_block();
    append_stmt(holder->body, loop);
    List first_clause = {0};
    FOR_EACH (const Turn, turn, stage->turns)
        FOR_EACH (const Own, own, turn->owns) {
            if (own->is_live && has_known_start(own, all_turns))
                list_append(&first_clause, new_evaluate(new_assign(new_reference(own->stand_in),
                                                                   copy_expr(own->initial, NULL))));
            if (own->is_live)
                append_stmt(holder->body, new_evaluate(new_reference(own->stand_in)));
        }
    list_extend(&first_clause, &loop->children);
    loop->children = first_clause;
    return holder;
}

/* A joint loop that is parallel has kept every order that mattered, unless it took a value that one turn
   hands to another for private. Stand-ins cannot be handed on, and nothing else may be private. */
static bool keeps_meaning(const Stage *stage, const Plan *plan, int depth, const List *all_turns)
{
    FOR_EACH (const Group, group, plan->groups) {
        const Own *own = find_own(&stage->turns, group->region->variable);
        const bool needs_start = group->is_live || group->use != USE_PRIVATE;
        if (own ? needs_start && !(own->is_live && has_known_start(own, all_turns))
                : group->use != USE_SHARED)
            return false;
    }
    FOR_EACH (const Link, link, plan->chain)
        if (link_index < depth && !link->is_parallel)
            return false;
    return plan->chain.count >= depth;
}

/* The stage must be mapped as well as its turns, and copy no more. A fault is reported at its first turn. */
static bool loses_nothing(const Stage *stage, const Offload *offload)
{
    int unsure_reads = 0;
    int unsure_writes = 0;
    FOR_EACH (const Turn, turn, stage->turns) {
        const Offload *alone = turn->offload;
        const Routine *kernel = alone->kernels.items[0];
        if (count_axes(offload) < count_axes(alone) ||
            (alone->variant != VARIANT_NONE && alone->variant != offload->variant) ||
            (turn_index > 0 && (kernel->flags & GPCC_MAY_FAULT)))
            return false;
        unsure_reads += count_arrays_with(alone, GPCC_READ | GPCC_AT_MOST);
        unsure_writes += count_arrays_with(alone, GPCC_WRITE | GPCC_AT_MOST);
    }
    const Turn *first = stage->turns.items[0];
    return count_arrays_with(offload, GPCC_READ | GPCC_AT_MOST) <= unsure_reads &&
           count_arrays_with(offload, GPCC_WRITE | GPCC_AT_MOST) <= unsure_writes &&
           count_arrays_with(offload, GPCC_UNBOUNDED) <= count_arrays_with(first->offload, GPCC_UNBOUNDED);
}

/* A stage whose result turns out doubtful must run again from the same inputs. */
static bool can_be_redone(const Offload *offload)
{
    FOR_EACH (const Array, array, offload->arrays)
        FOR_EACH (const Box, box, array->boxes)
            if (array->is_written &&
                (box->flags & (GPCC_READ | GPCC_AFTER_WRITE | GPCC_ON_HOST)) == GPCC_READ)
                return false;
    return true;
}

static Stage *try_stage(const Search *search, const Series *series, List turns, int depth,
                        const List *all_turns)
{
    Stage stage = {.turns = turns};
    Stmt *loop = fuse_turns(&turns, depth);
    if (!loop || !read_results(&stage, loop, series))
        return NULL;
    loop->span = series->first->span;
    Function *holder = surround(search, &stage, loop, all_turns);
    const Marked marked = analyse_loop(loop, holder, NULL, search->options);
    Plan *plan = marked.plans.count > 0 ? marked.plans.items[0] : NULL;
    if (!plan || plan->is_wavefront || plan->scans.count > 0 ||
        level_of(marked.nest, marked.nest->root)->domain == never() ||
        !keeps_meaning(&stage, plan, depth, all_turns))
        return NULL;
    plan->needs_arrays_apart = true;
    const Turn *first = turns.items[0];
    const int number = *search->stage_count + series->stages.count + 1;
    stage.offload = lower_for_device(plan, format("%s_stage_%d", first->offload->name, number));
    if (!stage.offload || !is_simple(stage.offload) || !loses_nothing(&stage, stage.offload) ||
        (stage.offload->is_doubtful && !can_be_redone(stage.offload)))
        return NULL;
    FOR_EACH (const Stage, earlier, series->stages)
        if (earlier->offload->is_doubtful)
            skip_after_doubt(stage.offload, earlier->offload, (long)earlier_index * GPCC_REGION_RESULT_BYTES);
    return arena_copy(&stage, sizeof stage);
}

static Stage *try_fusing(const Search *search, const Series *series, List turns, const List *all_turns)
{
    for (int depth = AXIS_COUNT; depth > 0; depth--) {
        Stage *stage = try_stage(search, series, turns, depth, all_turns);
        if (stage)
            return stage;
    }
    return NULL;
}

/* The longest stage that begins with turn 'first'. One turn alone is worth a stage only if it needs a result,
   or if the next turn needs its own. */
static Stage *grow_stage(const Search *search, const Series *series, const List *all_turns, int first)
{
    const Turn *head = all_turns->items[first];
    List turns = {0};
    list_append(&turns, head);
    Stage *best = NULL;
    bool feeds_next = false;
    for (int i = first + 1; i < all_turns->count && !feeds_next; i++) {
        const Turn *next = all_turns->items[i];
        feeds_next = names_any_own(nodes_of_stmt(next->loop), &turns);
        List longer = list_copy(&turns);
        list_append(&longer, next);
        Stage *stage = feeds_next ? NULL : try_fusing(search, series, longer, all_turns);
        if (!stage)
            break;
        best = stage;
        turns = longer;
    }
    bool needs_result = false;
    FOR_EACH (const Stage, earlier, series->stages)
        needs_result |= names_any_own(nodes_of_stmt(head->loop), &earlier->turns);
    if (best || (first == 0 ? !feeds_next : !needs_result))
        return best;
    return try_stage(search, series, turns, 1, all_turns);
}

/* Returns the last child of the block that the series reaches; 'first' if there is none. */
static int add_series(Search *search, const Stmt *block, int first)
{
    List turns = follow_turns(block, first, search->offloads);
    FOR_EACH (const Turn, turn, turns)
        if (!is_simple(turn->offload))
            turns.count = turn_index;
    /* What lies in one statement is found in its own block or function. */
    const Turn *last = list_last(&turns);
    if (!last || last->statement == first)
        return first;
    begin_budget(turns.count);
    Series series = {.first = block->children.items[first]};
    int taken = 0;
    while (taken < turns.count) {
        const Stage *stage = grow_stage(search, &series, &turns, taken);
        if (!stage)
            break;
        list_append(&series.stages, stage);
        taken += stage->turns.count;
    }
    end_budget();
    last = taken > 1 ? turns.items[taken - 1] : NULL;
    if (!last || last->statement == first)
        return first;
    *search->stage_count += series.stages.count;
    list_append(&search->found, arena_copy(&series, sizeof series));
    return last->statement;
}

static bool begins_statement(const Stmt *block, int position)
{
    const Stmt *child = block->children.items[position];
    const Stmt *before = position > 0 ? block->children.items[position - 1] : NULL;
    return block->has_braces && child->span.end > 0 && (!before || before->span.begin != child->span.begin);
}

static void search_in(Search *search, const Stmt *statement)
{
    if (!statement || statement->openmp || map_get(search->offloads, statement))
        return;
    for (int i = 0; statement->kind == STMT_BLOCK && i < statement->children.count; i++) {
        const int last = begins_statement(statement, i) ? add_series(search, statement, i) : i;
        if (last == i)
            search_in(search, statement->children.items[i]);
        i = last;
    }
    search_in(search, statement->body);
    search_in(search, statement->otherwise);
}

List find_series(Function *function, const Map *offloads, const TranslateOptions *options, int *stage_count)
{
    Search search = {function, offloads, options, stage_count, {0}};
    search_in(&search, function->body);
    return search.found;
}

static void remark_on_turn(const Turn *turn, const char *text)
{
    const char *caller = turn->called_from > 0 ? format("called from line %d, ", turn->called_from) : "";
    remark(turn->original->location, "%sthis loop %s", caller, text);
}

void remark_on_series(const Series *series)
{
    FOR_EACH (const Stage, stage, series->stages) {
        const Turn *first = stage->turns.items[0];
        FOR_EACH (const Turn, turn, stage->turns) {
            if (turn != first)
                remark_on_turn(turn,
                               format("is fused with the one on line %d", first->original->location.line));
            const Nodes nodes = nodes_of_stmt(turn->loop);
            FOR_EACH (const Own, own, stage->reads)
                if (names_variable(nodes, own->stand_in))
                    remark_on_turn(turn,
                                   format("reads the reduced '%s' on the device, with no wait for the host",
                                          own->original->name));
        }
    }
}
