/* Plans a nest in which every level carries a dependence. The inner levels are skewed until no dependence
   points backwards along any of them; tiles of the skewed nest then need only the tiles before them. */
#include "analysis/plan/planner.h"
#include "support/arena.h"
#include "symbolic/host_value.h"
#include "symbolic/ranges.h"

enum {
    MAX_SKEW = 4,
    LONG_LOOP = 8,
    MARK_DEPTH = 48, /* beyond that of any real counter */
};

typedef struct {
    Plan *plan;
    /* Where the earlier of two accesses happens, as counters that the later one can be compared with. */
    const Symbol *marks[AXIS_COUNT];
    Sources marked;
} Search;

static ChainLoop *chain_loop_at(const Plan *plan, int position)
{
    return plan->chain.items[position];
}

/* Whether the verdict allows more than loops that are too short to have the dependence. With pitches that
   vary, the guard is beyond isl, and only one for the ends of rows is trusted to hold. */
static bool is_usually_independent(const Plan *plan, const Group *group, Verdict verdict)
{
    if (verdict.dependence != INDEPENDENT_IF)
        return verdict.dependence < INDEPENDENT_IF;
    FOR_EACH (const Access, access, group->accesses)
        if (!is_affine(access->offset))
            return false;
    const Condition *usual = both(unknown_condition(plan->nest->symbols, 1), verdict.guard);
    FOR_EACH (const ChainLoop, chain_loop, plan->chain)
        if (!is_constant(chain_loop->extent))
            usual = both(usual, not_negative(add_constant(chain_loop->extent, -LONG_LOOP)));
    return may_hold(usual) != never();
}

/* The access, whatever branches lead to it. One in a border goes with the first iteration of its row. */
static Access placed(const Plan *plan, const Access *original)
{
    Level *innermost = chain_loop_at(plan, plan->chain.count - 1)->level;
    Access access = *original;
    access.domain = access.level->domain;
    if (!is_inside(access.level, innermost)) {
        access.level = innermost;
        access.domain = both(access.domain, equals_zero(of_symbol(innermost->counter)));
    }
    return access;
}

static Polynomial past_mark(const Search *search, int position)
{
    return subtract(of_symbol(chain_loop_at(search->plan, position)->level->counter),
                    of_symbol(search->marks[position]));
}

/* Likewise, along the skewed level. */
static Polynomial distance_along(const Search *search, int position)
{
    Polynomial distance = past_mark(search, position);
    for (int outer = 0; outer < position; outer++)
        distance = add(distance, scale(distance_along(search, outer),
                                       chain_loop_at(search->plan, position)->skews[outer]));
    return distance;
}

/* Tests for a dependence that the level at 'carrier' carries, and that points backwards at 'position'. */
static Verdict test_order(const Search *search, Access earlier, Access later, int carrier, int position)
{
    Question question = {chain_loop_at(search->plan, carrier)->level, search->marked};
    for (int i = 0; i <= position; i++) {
        earlier.domain = both(earlier.domain, equals_zero(past_mark(search, i)));
        if (i < carrier)
            question.same |= chain_loop_at(search->plan, i)->level->counter->sources;
    }
    const Condition *is_later = not_negative(add_constant(distance_along(search, carrier), -1));
    const Condition *is_behind = negation(not_negative(distance_along(search, position)));
    later.domain = both(later.domain, both(is_later, is_behind));
    return test_dependence(&earlier, &later, question);
}

/* A larger skew keeps in order whatever a smaller one does, so each pair may raise it further. */
static bool order_pair(const Search *search, Group *group, const Access *earlier, const Access *later,
                       int carrier, int position)
{
    for (int *skew = &chain_loop_at(search->plan, position)->skews[carrier]; *skew <= MAX_SKEW; ++*skew) {
        const Verdict verdict =
            test_order(search, placed(search->plan, earlier), placed(search->plan, later), carrier, position);
        if (verdict.dependence == DEPENDS_ON_DATA)
            return false;
        if (!is_usually_independent(search->plan, group, verdict))
            continue;
        group->needs_distinct_pointers |= verdict.needs_distinct_pointers;
        add_guard(&search->plan->guards, host_condition(verdict.guard),
                  format("its iterations reach further into '%s' than the wavefront allows", group->name));
        return true;
    }
    return false;
}

static bool order_groups(const Search *search, const List *groups, int carrier, int position)
{
    FOR_EACH (Group, group, *groups)
        FOR_EACH (const Access, earlier, group->accesses)
            FOR_EACH (const Access, later, group->accesses)
                if ((earlier->is_write || later->is_write) &&
                    !order_pair(search, group, earlier, later, carrier, position))
                    return false;
    return true;
}

static bool find_skews(Plan *plan, const List *groups)
{
    Search search = {.plan = plan};
    FOR_EACH (const ChainLoop, chain_loop, plan->chain) {
        search.marks[chain_loop_index] = new_counter(plan->nest->symbols, MARK_DEPTH + chain_loop_index);
        search.marked |= search.marks[chain_loop_index]->sources;
    }
    for (int position = 1; position < plan->chain.count; position++)
        for (int carrier = position - 1; carrier >= 0; carrier--)
            if (!order_groups(&search, groups, carrier, position))
                return false;
    return true;
}

/* Whether it writes those groups, and nothing that the rest of its row could need from the thread. */
static bool sets_border(const Plan *plan, const Stmt *statement, const List *groups)
{
    const Interval interval = interval_of(plan->nest, statement);
    bool writes = false;
    FOR_EACH (const Access, access, plan->nest->accesses) {
        if (!access->is_write || !is_within(access->time, interval) ||
            access->object->declared_at >= interval.begin)
            continue;
        if (!list_contains(groups, map_get(&plan->group_of, access)))
            return false;
        writes = true;
    }
    return writes;
}

/* The statements around the innermost loop run again for each piece of a row, unless they set its border. */
static bool find_borders(Plan *plan, const List *groups)
{
    const Level *innermost = chain_loop_at(plan, plan->chain.count - 1)->level;
    FOR_EACH (const Stmt, statement, innermost->parent->loop->body->children)
        if (statement->kind == STMT_EXPRESSION && sets_border(plan, statement, groups))
            list_append(&plan->borders, statement);
    FOR_EACH (const Group, group, *groups)
        FOR_EACH (const Access, access, group->accesses) {
            bool runs_once = is_within(access->time, innermost->body);
            FOR_EACH (const Stmt, border, plan->borders)
                runs_once |= is_within(access->time, interval_of(plan->nest, border));
            if (!runs_once)
                return false;
        }
    return true;
}

static bool survives_repetition(const Plan *plan, const Group *group)
{
    const Level *innermost = chain_loop_at(plan, plan->chain.count - 1)->level;
    FOR_EACH (const ChainLoop, chain_loop, plan->chain)
        if (find_induction(chain_loop->level, group->object))
            return true;
    FOR_EACH (const Access, write, group->writes)
        if (!is_within(write->time, innermost->body))
            return !group->is_live || group->last_value;
    return true;
}

static bool moves_with_chain(const Plan *plan, const Group *group)
{
    Sources sources = 0;
    FOR_EACH (const Access, write, group->writes)
        sources |= sources_of(write->offset) | (write->via ? sources_of(write->via->offset) : 0);
    FOR_EACH (const ChainLoop, chain_loop, plan->chain)
        if (sources & chain_loop->level->counter->sources)
            return true;
    return false;
}

/* Sharing out such a level keeps far more threads busy. */
static bool has_parallel_level(const Plan *plan, const List *groups)
{
    Sources same = 0;
    FOR_EACH (const ChainLoop, chain_loop, plan->chain) {
        bool is_parallel = true;
        FOR_EACH (const Group, group, *groups)
            is_parallel = is_parallel &&
                          is_usually_independent(
                              plan, group, test_group(group, (Question){chain_loop->level, same}).verdict);
        if (is_parallel)
            return true;
        same |= chain_loop->level->counter->sources;
    }
    return false;
}

Plan *plan_wavefront(Nest *nest, const Directive *directive)
{
    Plan *plan = begin_plan(nest, directive);
    while (plan->chain.count > 0 && is_tiny(list_last(&plan->chain)))
        plan->chain.count--;
    if (plan->chain.count < 2 || plan->chain.count > AXIS_COUNT || is_tiny(chain_loop_at(plan, 0)))
        return NULL;
    List ordered = {0};
    List others = {0};
    FOR_EACH (Group, group, plan->groups)
        list_append(!group->cell_type && moves_with_chain(plan, group) ? &ordered : &others, group);
    plan->groups = others;
    if (has_parallel_level(plan, &ordered) || !find_borders(plan, &ordered) || !is_plainly_parallel(plan))
        return NULL;
    FOR_EACH (const Group, group, plan->groups)
        if (!survives_repetition(plan, group))
            return NULL;
    if (!find_skews(plan, &ordered))
        return NULL;
    list_extend(&plan->groups, &ordered);
    plan->is_wavefront = true;
    return plan;
}
