/* Decides which statements of an iteration the lanes of a team share out, repeat, or leave to the first. */
#include "analysis/plan/teams.h"

#include "analysis/plan/planner.h"
#include "analysis/polyhedra/ranges.h"
#include "analysis/trace/trace.h"
#include "ir/walk.h"
#include "support/arena.h"

enum {
    WIDEST_TEAM = 32,
    SHORTEST_ROW = 24, /* below this, most lanes of the widest team would idle */
    /* Rows whose length is data are often short. Four lanes still read whole memory sectors. */
    RAGGED_TEAM = 4,
    /* Where the host can work out their mean length, short rows get no team and the others a wider one. */
    SHORTEST_MEAN_ROW = 16,
    MEASURED_TEAM = 8
};

typedef struct {
    Teams *teams;
    const Nest *nest;
    Syntax syntax;
    const Level *outer; /* the level that has a team for each iteration */
} Search;

static List accesses_within(const List *accesses, Interval interval, bool only_writes)
{
    List found = {0};
    FOR_EACH (const Access, access, *accesses)
        if (is_within(access->time, interval) && (access->is_write || !only_writes))
            list_append(&found, access);
    return found;
}

static bool has_effects_within(const Nest *nest, Interval interval)
{
    FOR_EACH (const Interval, effect, nest->effects)
        if (is_within(effect->begin, interval))
            return true;
    return false;
}

/* Whether each lane has its own copy of what is written, and nothing comes of that after the nest. */
static bool is_lanes_own(const Plan *plan, const Access *write)
{
    const Group *group = map_get(&plan->group_of, write);
    return write->region->kind == REGION_LOCAL ||
           (group && group->use == USE_PRIVATE && (!group->is_live || group->last_value));
}

static bool may_be_repeated(const Search *search, Interval interval)
{
    const List writes = accesses_within(&search->nest->accesses, interval, true);
    FOR_EACH (const Access, write, writes)
        if (!is_lanes_own(&search->teams->plan, write))
            return false;
    return !has_effects_within(search->nest, interval);
}

/* Whether a read outside the interval may see what is written inside it. */
static bool is_read_outside(const Search *search, const List *accesses, Interval interval)
{
    FOR_EACH (const Access, read, *accesses) {
        if (read->is_write || is_within(read->time, interval))
            continue;
        if (read->time >= interval.end && read->defined_at < interval.end)
            return true;
        for (const Level *level = read->level; level && level != search->outer; level = level->parent)
            if (is_within(interval.begin, level->whole) && read->defined_at < level->body.begin)
                return true;
    }
    return false;
}

static const Access *access_at(const Search *search, const Expr *node)
{
    const List *accesses = map_get(&search->syntax.accesses_at, node);
    return accesses ? accesses->items[0] : NULL;
}

/* 'if (candidate > held) held = candidate;', and no other use of 'held'. */
static bool match_running_extreme(const Search *search, const Level *level, Fold *fold)
{
    Group *group = &fold->group;
    if (group->writes.count != 1 || group->accesses.count != 2)
        return false;
    const Access *write = group->writes.items[0];
    const Access *read = group->accesses.items[group->accesses.items[0] == write];
    const Stmt *choice = map_get(&search->syntax.if_around, read->node);
    const Nodes own = nodes_of_stmt(level->loop->body);
    if (!choice || choice->otherwise || choice->body->children.count != 1 ||
        !list_contains(&own.statements, choice))
        return false;
    const Expr *test = choice->condition;
    const Stmt *only = choice->body->children.items[0];
    if (test->kind != EXPR_BINARY || (test->op != OP_LESS && test->op != OP_GREATER) ||
        only->kind != STMT_EXPRESSION || only->value != write->cause || write->cause->kind != EXPR_ASSIGN)
        return false;
    const bool is_held_first = access_at(search, test->operands[0]) == read;
    const Interval body = interval_of(search->nest, choice);
    if (test->operands[!is_held_first] != read->node ||
        !same_expr(test->operands[is_held_first], write->cause->operands[1]) ||
        accesses_within(&search->nest->accesses, body, true).count != 1)
        return false;
    group->op = (test->op == OP_LESS) == is_held_first ? OP_MAXIMUM : OP_MINIMUM;
    fold->choice = choice;
    return true;
}

static Fold *new_fold(const List *accesses, const Level *level)
{
    Fold *fold = NEW(Fold);
    fold->group.accesses = accesses_within(accesses, level->whole, false);
    fold->group.writes = accesses_within(accesses, level->whole, true);
    const Access *write = list_at(&fold->group.writes, 0);
    fold->group.region = write->region;
    fold->group.cell_type = write->type;
    return fold;
}

static bool can_fold(const Search *search, const Level *level, Fold *fold)
{
    Group *group = &fold->group;
    const Type *type = group->cell_type;
    if ((type->kind != TYPE_REAL && type->kind != TYPE_INTEGER) || type->size > (long)sizeof(long))
        return false;
    const Access *write = list_at(&group->writes, 0);
    FOR_EACH (const Access, access, group->accesses)
        if (!access->node || access->is_ambiguous || access->type != type || access->via != write->via ||
            !are_equal(access->offset, write->offset) || depth_of(access->offset) >= level->depth)
            return false;
    if (match_reduction(search->nest, &search->syntax, group))
        return group->op != OP_AND && group->op != OP_OR && !(group->extreme && fold->is_in_memory);
    return !fold->is_in_memory && match_running_extreme(search, level, fold);
}

/* A variable from outside the loop counts it, is folded after it, or carries nothing in or out. */
static bool variable_allows(const Search *search, TeamLoop *loop, const List *accesses, const Group *cell)
{
    const Level *level = loop->level;
    const Access *first = accesses->items[0];
    const Type *type = cell ? cell->cell_type : first->region->variable->type;
    const bool is_kept = is_read_outside(search, accesses, level->whole);
    const Induction *induction = find_induction(level, first->region);
    if (induction) {
        for (const Level *outer = level->parent; outer; outer = outer->parent)
            if (find_induction(outer, first->region))
                return false;
        return !is_kept && induction->slot->type == first->region->variable->type;
    }
    if (!find_exposed_read(accesses, level, NULL))
        return !is_kept;
    Fold *fold = new_fold(accesses, level);
    fold->cell = cell;
    list_append(&loop->folds, fold);
    return type == fold->group.cell_type && can_fold(search, level, fold);
}

static bool shared_array_allows(const Search *search, TeamLoop *loop, const Group *group,
                                const Condition **when)
{
    const Level *level = loop->level;
    Fold *fold = new_fold(&group->accesses, level);
    fold->is_in_memory = true;
    loop->writes_memory = true;
    if (can_fold(search, level, fold)) {
        const Nodes own = nodes_of_stmt(level->loop->body);
        FOR_EACH (const Access, access, fold->group.accesses)
            if (access->domain != level->domain || !list_contains(&own.expressions, access->node) ||
                has_side_effects(access->node))
                return false;
        list_append(&loop->folds, fold);
        return true;
    }
    Sources same = 0;
    for (const Level *outer = level->parent; outer; outer = outer->parent)
        same |= outer->counter->sources;
    fold->group.cell_type = NULL;
    const Verdict verdict = test_group(&fold->group, (Question){level, same}).verdict;
    *when = both(*when, verdict.guard);
    return verdict.dependence <= INDEPENDENT_IF &&
           (!verdict.needs_distinct_pointers || group->needs_distinct_pointers);
}

static bool group_allows(const Search *search, TeamLoop *loop, const Group *group, const Condition **when)
{
    const List writes = accesses_within(&group->writes, loop->level->whole, true);
    if (writes.count == 0 || group->use == USE_REDUCTION || group->use == USE_ATOMIC)
        return true;
    if (group->use == USE_SHARED)
        return shared_array_allows(search, loop, group, when);
    return group->is_whole_variable && is_lanes_own(&search->teams->plan, writes.items[0]) &&
           variable_allows(search, loop, &group->accesses, group);
}

/* Each lane works out the first clause and the count for itself. */
static bool has_plain_header(const Search *search, const Level *level)
{
    const Interval all = interval_of(search->nest, level->loop);
    return can_be_counted(level) && step_only_counts(&search->teams->plan, level) &&
           may_be_repeated(search, (Interval){all.begin, level->whole.begin}) &&
           !has_side_effects(level->loop->condition);
}

static bool try_team_loop(const Search *search, const Stmt *statement)
{
    Teams *teams = search->teams;
    Level *level = statement->kind == STMT_FOR ? level_of(search->nest, statement) : NULL;
    if (!level || !has_plain_header(search, level) || has_effects_within(search->nest, level->whole) ||
        coalescing_score(&teams->plan, level) <= 0)
        return false;
    TeamLoop loop = {.level = level};
    const Condition *when = teams->plan.when;
    FOR_EACH (const Region, region, search->nest->regions)
        if (region->kind == REGION_LOCAL && region->declared_at < level->whole.begin &&
            accesses_within(&region->accesses, level->whole, true).count > 0 &&
            (!region->variable || !variable_allows(search, &loop, &region->accesses, NULL)))
            return false;
    FOR_EACH (const Group, group, teams->plan.groups)
        if (!group_allows(search, &loop, group, &when))
            return false;
    teams->plan.when = when;
    list_append(&teams->loops, arena_copy(&loop, sizeof loop));
    return true;
}

static bool holds_statement(const Stmt *statement, StmtKind kind)
{
    const Nodes nodes = nodes_of_stmt(statement);
    FOR_EACH (const Stmt, inner, nodes.statements)
        if (inner->kind == kind)
            return true;
    return false;
}

static bool holds_loop(const Search *search, const Stmt *statement)
{
    const Interval interval = interval_of(search->nest, statement);
    FOR_EACH (const Level, level, search->nest->levels)
        if (is_within(level->whole.begin, interval) && !is_short(level))
            return true;
    return false;
}

/* Before the end of the iteration, the first lane must not come to differ from the others. */
static bool may_run_solo(const Search *search, const Stmt *statement, Interval interval)
{
    const List writes = accesses_within(&search->nest->accesses, interval, true);
    FOR_EACH (const Access, write, writes) {
        const Group *group = map_get(&search->teams->plan.group_of, write);
        if (group ? group->use == USE_PRIVATE : write->region->declared_at < interval.begin)
            return false;
    }
    return statement->kind != STMT_DECLARE && !holds_statement(statement, STMT_CONTINUE) &&
           !holds_statement(statement, STMT_BREAK);
}

static void add_solo(const Search *search, Solo solo)
{
    list_append(&search->teams->solos, arena_copy(&solo, sizeof solo));
}

static bool divide_block(const Search *search, const Stmt *block, bool is_last);

/* A block, an 'if' or a loop that all lanes go through together. */
static bool divide_compound(const Search *search, const Stmt *statement, bool is_last)
{
    if (statement->kind == STMT_BLOCK)
        return divide_block(search, statement, is_last);
    if ((statement->kind != STMT_IF && statement->kind != STMT_FOR) || statement->otherwise)
        return false;
    const Interval all = interval_of(search->nest, statement);
    const Interval body = interval_of(search->nest, statement->body);
    const int known = search->teams->loops.count;
    return may_be_repeated(search, (Interval){all.begin, body.begin}) &&
           may_be_repeated(search, (Interval){body.end, all.end}) &&
           divide_block(search, statement->body, is_last && statement->kind == STMT_IF) &&
           search->teams->loops.count > known;
}

static bool divide_block(const Search *search, const Stmt *block, bool is_last)
{
    int end = block->children.count;
    while (is_last && end > 0 && !holds_loop(search, block->children.items[end - 1]))
        end--;
    for (int i = 0; i < end; i++) {
        const Stmt *statement = block->children.items[i];
        const Interval interval = interval_of(search->nest, statement);
        if (holds_loop(search, statement)) {
            if (!try_team_loop(search, statement) &&
                !divide_compound(search, statement, is_last && i + 1 == block->children.count))
                return false;
        } else if (!may_be_repeated(search, interval)) {
            if (!may_run_solo(search, statement, interval))
                return false;
            add_solo(search, (Solo){block, i, i + 1, false});
        }
    }
    if (end < block->children.count)
        add_solo(search, (Solo){block, end, block->children.count, true});
    return true;
}

/* Each thread of the next link would run such a loop all over again. */
static bool has_loop_beside(const Nest *nest, const Link *link, const Link *next)
{
    FOR_EACH (const Level, level, nest->levels)
        if (level->parent == link->level && level != next->level && !is_short(level))
            return true;
    return false;
}

/* Ends the chain at the first link that has several loops inside. Returns whether that made it shorter. */
static bool cut_chain(Plan *plan)
{
    const List whole = plan->chain;
    plan->chain = (List){0};
    FOR_EACH (const Link, link, whole) {
        list_append(&plan->chain, arena_copy(link, sizeof *link));
        if (link_index + 1 < whole.count && has_loop_beside(plan->nest, link, whole.items[link_index + 1]))
            break;
    }
    if (plan->chain.count == whole.count)
        return false;
    FOR_EACH (Link, link, plan->chain) {
        const int axis = plan->chain.count - 1 - link_index;
        link->axis = link->is_parallel && axis < AXIS_COUNT ? axis : -1;
    }
    return true;
}

static bool suits_teams(const Plan *plan)
{
    FOR_EACH (const Link, link, plan->chain)
        if (link->axis < 0)
            return false;
    FOR_EACH (const Group, group, plan->groups)
        if (group->use == USE_SCRATCH || group->use == USE_COPIES)
            return false;
    FOR_EACH (const Region, region, plan->nest->regions)
        if (region->declaration && region->declaration->length)
            return false;
    const Stmt *root = plan->nest->root;
    return !has_block_clause(plan) && !holds_statement(root, STMT_LABEL);
}

/* Whether the lanes find more of their data side by side than the threads along x would. */
static bool improves_coalescing(const Teams *teams)
{
    const Level *along_x = link_on_axis(&teams->plan, 0)->level;
    int gain = 0;
    FOR_EACH (const TeamLoop, loop, teams->loops)
        FOR_EACH (const Access, access, teams->plan.nest->accesses) {
            if (access->region->kind == REGION_LOCAL || !is_inside(access->level, loop->level))
                continue;
            const Stride before = stride_along(access, along_x);
            const Stride after = stride_along(access, loop->level);
            gain += (before == STRIDE_FAR) - (after == STRIDE_FAR);
        }
    return gain > 0;
}

static bool is_ragged(const Level *level)
{
    List symbols = {0};
    collect_deep_symbols(level->count, &symbols);
    FOR_EACH (const Symbol, symbol, symbols)
        if (symbol->kind == SYMBOL_PLAIN && !symbol->variable)
            return true;
    return false;
}

/* What the read gives in one iteration of the root. The host can load that, since the nest surely does. */
static Polynomial value_in_iteration(Nest *nest, const Access *read, Polynomial iteration)
{
    const Polynomial offset = substitute(read->offset, level_of(nest, nest->root)->counter, iteration);
    const Symbol *symbol = load_symbol(read->region, offset, read->type, "row_start");
    map_put(&nest->is_certain, symbol, read);
    return of_symbol(symbol);
}

static bool reads_row_start(const Access *read, const Level *root)
{
    const RegionKind kind = read->region->kind;
    return !read->is_write && !read->is_ambiguous && (kind == REGION_VARIABLE || kind == REGION_POINTEE) &&
           is_integer(read->type) && read->domain == root->domain &&
           is_invariant(substitute(read->offset, root->counter, constant(1))) &&
           is_invariant(substitute(read->offset, root->counter, constant(0)));
}

/* For a loop from 'start[row]' to 'start[row + 1]': that its rows are long on average. Otherwise NULL. */
static const Condition *when_rows_are_long(const Plan *plan, const Level *level)
{
    const Level *root = root_level(plan);
    List reads = {0};
    FOR_EACH (const Access, access, plan->nest->accesses)
        if (access->time < level->body.begin && reads_row_start(access, root))
            list_append(&reads, access);
    FOR_EACH (const Access, first, reads)
        FOR_EACH (const Access, end, reads) {
            const Polynomial next = add_constant(of_symbol(root->counter), 1);
            if (!are_equal(level->distance, subtract(end->value->number, first->value->number)) ||
                first->region != end->region ||
                !are_equal(substitute(first->offset, root->counter, next), end->offset))
                continue;
            const Polynomial total =
                subtract(value_in_iteration(plan->nest, end, add_constant(root->count, -1)),
                         value_in_iteration(plan->nest, first, constant(0)));
            return not_negative(subtract(total, scale(root->count, SHORTEST_MEAN_ROW)));
        }
    return NULL;
}

static void choose_width(Teams *teams)
{
    const TeamLoop *first = teams->loops.items[0];
    const Condition *are_long =
        is_ragged(first->level) ? when_rows_are_long(&teams->plan, first->level) : NULL;
    if (are_long) {
        teams->width = MEASURED_TEAM;
        teams->plan.when = both(teams->plan.when, are_long);
        return;
    }
    const Condition *is_long = never();
    teams->is_narrow = true;
    FOR_EACH (const TeamLoop, loop, teams->loops) {
        const Range counts = range_of(loop->level->count, loop->level->entry_domain);
        if (is_ragged(loop->level) || !counts.has_high) {
            teams->is_narrow = false;
            continue;
        }
        is_long = one_holds(is_long, not_negative(add_constant(counts.high, -SHORTEST_ROW)));
        teams->plan.when = both(teams->plan.when, fits_narrow_counter(counts.high));
    }
    teams->width = teams->is_narrow ? WIDEST_TEAM : RAGGED_TEAM;
    if (teams->is_narrow)
        teams->plan.when = both(teams->plan.when, is_long);
}

Teams *plan_teams(const Plan *plan)
{
    Teams *teams = NEW(Teams);
    teams->plan = *plan;
    teams->plan.when = always();
    const bool is_cut = cut_chain(&teams->plan);
    const Level *outer = ((const Link *)list_last(&teams->plan.chain))->level;
    if (!suits_teams(&teams->plan) || !step_only_counts(plan, outer) ||
        has_side_effects(outer->loop->condition))
        return NULL;
    const Search search = {teams, plan->nest, read_syntax(plan->nest), outer};
    if (!holds_loop(&search, outer->loop->body) || !divide_block(&search, outer->loop->body, true) ||
        teams->loops.count == 0 || !(is_cut || improves_coalescing(teams)))
        return NULL;
    choose_width(teams);
    return teams->plan.when == never() || !teams->plan.when->is_invariant ? NULL : teams;
}
