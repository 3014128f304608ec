/* Places the barriers between the phases of an iteration.

   Two accesses need one if a write is among them and different lanes may make them to the same place. Only
   phases write what lanes have in common, so a barrier right after the earlier access's phase, or right
   before the later one's, is on every path between them. Of those two, the one in fewer loops is taken. */
#include "schedule/mapping/lane_search.h"
#include "support/arena.h"

typedef struct {
    const Access *access;
    Phase *phase; /* NULL if all lanes make it, in step */
} Touch;

static Phase *phase_of(const Lanes *lanes, const Access *access)
{
    /* Those inside a call come before the statement that makes it. */
    FOR_EACH (Phase, phase, lanes->phases) {
        if (is_within(access->time, phase->interval) &&
            (phase->calls.count == 0 || access->cause == phase->statement->value))
            return phase;
    }
    return NULL;
}

/* The innermost loop that the lanes run in step around the access. */
static const Level *level_around(Touch touch)
{
    if (touch.phase && touch.phase->loop)
        return touch.phase->loop->level->parent;
    const Level *level = touch.access->level;
    while (touch.phase && level->whole.begin >= touch.phase->interval.begin)
        level = level->parent;
    return level;
}

static bool may_precede(const Lanes *lanes, Touch first, Touch second)
{
    for (const Level *level = level_around(first); level != lanes->outer; level = level->parent)
        if (is_within(second.access->time, level->whole))
            return true;
    return first.phase != second.phase && first.access->time < second.access->time;
}

static bool is_folded(Touch touch)
{
    FOR_EACH (const Fold, fold, touch.phase->loop->folds)
        if (list_contains(&fold->group.accesses, touch.access))
            return true;
    return false;
}

static bool is_first_lanes(Touch touch)
{
    return touch.phase && (!touch.phase->loop || is_folded(touch));
}

/* Whether an iteration's number alone tells which lane runs it. */
static bool keeps_lanes(const LaneLoop *loop)
{
    return !loop->inner && !may_run_again(loop);
}

/* Whether only one lane makes the touches to any one place. */
static bool stays_in_lane(const Lanes *lanes, Touch first, Touch second)
{
    if (is_first_lanes(first) || is_first_lanes(second))
        return is_first_lanes(first) && is_first_lanes(second);
    if (!first.phase || !second.phase || !keeps_lanes(first.phase->loop) ||
        !keeps_lanes(second.phase->loop) || first.access->object != second.access->object)
        return false;
    const Level *here = first.phase->loop->level, *there = second.phase->loop->level;
    const int depth = lanes->outer->depth + 1;
    Access *other = relative_access(second.access, first.access, depth);
    other->domain =
        both(other->domain, equals_zero(subtract(of_symbol(here->counter), of_symbol(there->counter))));
    const Verdict verdict = test_dependence(relative_access(first.access, first.access, depth), other,
                                            (Question){here, 2 * lanes->outer->counter->sources - 1});
    return verdict.dependence == INDEPENDENT && !verdict.needs_distinct_pointers;
}

static bool may_meet(const Lanes *lanes, const List *aliased, const Access *first, const Access *second)
{
    if (first->object != second->object)
        return list_contains(aliased, first->object) && list_contains(aliased, second->object);
    return map_get(&lanes->plan->group_of, first) == map_get(&lanes->plan->group_of, second);
}

static void separate(const Lanes *lanes, const List *aliased, Touch first, Touch second)
{
    if ((!first.access->is_write && !second.access->is_write) || (first.phase && first.phase->waits_after) ||
        (second.phase && second.phase->waits_before) ||
        !may_meet(lanes, aliased, first.access, second.access) || !may_precede(lanes, first, second) ||
        stays_in_lane(lanes, first, second))
        return;
    if (first.phase && (!second.phase || level_around(first)->depth <= level_around(second)->depth))
        first.phase->waits_after = true;
    else if (second.phase)
        second.phase->waits_before = true;
}

void place_barriers(const Lanes *lanes, const List *aliased)
{
    List touches = {0};
    FOR_EACH (const Access, access, lanes->plan->nest->accesses) {
        const Group *group = map_get(&lanes->plan->group_of, access);
        const bool is_common = (group && group->use == USE_SHARED) ||
                               list_contains(aliased, access->object) ||
                               list_contains(&lanes->common, access->object);
        if (!is_common || !is_within(access->time, lanes->outer->body))
            continue;
        const Touch touch = {access, phase_of(lanes, access)};
        list_append(&touches, arena_copy(&touch, sizeof touch));
    }
    FOR_EACH (const Touch, first, touches)
        FOR_EACH (const Touch, second, touches)
            separate(lanes, aliased, *first, *second);
}
