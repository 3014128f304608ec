/* Sorts the accesses of a nest into groups that cannot meet each other.

   Accesses at the same offset count as one place. Places that may overlap are joined by union-find, and
   each set with a write becomes a group. A group is tested for dependences a pair at a time, and the worst
   verdict stands. */
#include <string.h>

#include "analysis/plan/planner.h"
#include "support/arena.h"
#include "support/effort.h"
#include "support/intern.h"
#include "symbolic/ranges.h"

enum {
    FEW_ACCESSES = 16,
    MOST_PLACES = 10000 /* of an object, to compare each with each */
};

Level *root_level(const Plan *plan)
{
    return level_of(plan->nest, plan->nest->code.root);
}

static bool may_meet(const Access *left, const Access *right)
{
    return left->object->kind == OBJECT_REACHED ? !are_paths_apart(left->path, right->path)
                                                : !are_apart(left, right);
}

static const char *place_key(const Access *access)
{
    const void *field = access->path ? access->path->field : NULL;
    return intern(format("%s %ld %p", polynomial_key(access->offset), access->size, field));
}

static int leader_of(int *leaders, int member)
{
    while (leaders[member] != member)
        member = leaders[member] = leaders[leaders[member]];
    return member;
}

static void find_cell(Group *group)
{
    const Object *object = group->object;
    if (object->kind == OBJECT_VARIABLE && is_scalar(object->variable->type)) {
        group->cell_type = object->variable->type;
        group->is_whole_variable = true;
        group->name = object->name;
        return;
    }
    const Access *first = group->accesses.items[0];
    if (object->kind == OBJECT_REACHED || !is_scalar(first->type) || !is_invariant(first->offset))
        return;
    FOR_EACH (const Access, access, group->accesses)
        if (!access->node || access->is_ambiguous || access->type != first->type ||
            !are_equal(access->offset, first->offset))
            return;
    group->cell_type = first->type;
    group->offset = first->offset;
    group->name = describe_access(first);
}

static void add_group(Plan *plan, Object *object, const List *accesses)
{
    Group *group = NEW(Group);
    *group = (Group){.object = object, .name = object->name};
    const int begin = root_level(plan)->whole.begin;
    FOR_EACH (const Access, access, *accesses) {
        group->is_set_first |= access->is_write && access->time < begin;
        if (access->time < begin)
            continue;
        list_append(&group->accesses, access);
        if (access->is_write)
            list_append(&group->writes, access);
    }
    if (group->writes.count == 0 && !group->is_set_first)
        return;
    if (group->accesses.count > 0 || is_scalar(object->variable->type))
        find_cell(group);
    FOR_EACH (const Access, access, *accesses)
        map_put(&plan->group_of, access, group);
    list_append(&plan->groups, group);
}

static void split_object(Plan *plan, Object *object)
{
    List places = {0};
    Map members = {0};
    bool is_written = false;
    FOR_EACH (const Access, access, object->accesses) {
        if (access->is_hoisted)
            continue;
        is_written |= access->is_write;
        const char *key = place_key(access);
        if (!map_get(&members, key)) {
            map_put(&members, key, NEW(List));
            list_append(&places, access);
        }
        list_append(map_get(&members, key), access);
    }
    if (!is_written)
        return;

    const bool is_one_group =
        (object->variable && is_scalar(object->variable->type)) || places.count > MOST_PLACES;
    int *leaders = NEW_ARRAY(int, places.count);
    for (int i = 0; i < places.count; i++) {
        leaders[i] = is_one_group ? 0 : i;
        for (int j = 0; j < i && !is_one_group; j++)
            if (leader_of(leaders, i) != leader_of(leaders, j) && may_meet(places.items[i], places.items[j]))
                leaders[leader_of(leaders, i)] = leader_of(leaders, j);
    }
    List *groups = NEW_ARRAY(List, places.count);
    Map leader_at = {0};
    for (int i = 0; i < places.count; i++)
        map_put(&leader_at, place_key(places.items[i]), &groups[leader_of(leaders, i)]);
    FOR_EACH (const Access, access, object->accesses)
        if (!access->is_hoisted)
            list_append(map_get(&leader_at, place_key(access)), access);
    for (int i = 0; i < places.count; i++)
        if (groups[i].count > 0)
            add_group(plan, object, &groups[i]);
}

void find_groups(Plan *plan)
{
    FOR_EACH (Object, object, plan->nest->objects)
        if (object->kind != OBJECT_LOCAL)
            split_object(plan, object);
}

/* Threads that store the same value in the same place do no harm. */
static bool store_the_same(const Access *left, const Access *right)
{
    return left->is_write && right->is_write && !left->is_partial && is_scalar(left->type) &&
           left->type == right->type && is_invariant(left->value->number) &&
           are_equal(left->value->number, right->value->number);
}

static List distinct_accesses(const List *accesses)
{
    List distinct = {0};
    Map seen = {0};
    FOR_EACH (const Access, access, *accesses) {
        const bool is_constant_store = access->is_write && is_invariant(access->value->number);
        const char *key =
            intern(format("%s %d %p %s %s", place_key(access), access->is_write, (const void *)access->domain,
                          access->via ? polynomial_key(access->via->value->number) : "",
                          is_constant_store ? polynomial_key(access->value->number) : ""));
        if (!map_get(&seen, key))
            list_append(&distinct, access);
        map_put(&seen, key, key);
    }
    return distinct;
}

/* Whether the pair could make a message about a conflict any clearer. */
static bool is_plain_read_after_write(const Access *write, const Access *other)
{
    List symbols = {0};
    collect_deep_symbols(write->offset, &symbols);
    collect_deep_symbols(other->offset, &symbols);
    return !other->is_write && !has_unknown(&symbols);
}

/* With 'needs_proof', it stops at the first pair that has none. */
static Conflict test_pairs(const Group *group, const List *all, Question question, bool needs_proof)
{
    Conflict worst = {.verdict = {INDEPENDENT, always(), false}};
    const List accesses = distinct_accesses(all);
    FOR_EACH (const Access, write, accesses) {
        if (!write->is_write)
            continue;
        FOR_EACH (const Access, other, accesses) {
            const bool is_done = other->is_write && other_index < write_index;
            if (is_done || (store_the_same(write, other) && !group->cell_type &&
                            group->writes.count == group->accesses.count))
                continue;
            if (worst.verdict.dependence == DEPENDENT && !is_plain_read_after_write(write, other))
                continue;
            const Verdict verdict = test_dependence(write, other, question);
            const bool is_clearer = verdict.dependence == DEPENDENT && !other->is_write;
            if (verdict.dependence > worst.verdict.dependence || is_clearer) {
                worst.verdict.dependence = verdict.dependence;
                worst.write = write;
                worst.other = other;
            }
            worst.verdict.guard = all_of(worst.verdict.guard, verdict.guard);
            worst.verdict.needs_distinct_pointers |= verdict.needs_distinct_pointers;
            const bool is_in_doubt = worst.verdict.dependence >= DEPENDS_ON_DATA;
            if (is_clearer || (is_in_doubt && (needs_proof || effort_left() != EFFORT_FULL)))
                return worst;
        }
    }
    return worst;
}

static Conflict test_accesses(const Group *group, Question question, bool needs_proof)
{
    /* Many accesses differ only in the branches that lead to them, which seldom matter. */
    if (group->accesses.count > FEW_ACCESSES) {
        List unconditional = {0};
        FOR_EACH (const Access, access, group->accesses) {
            Access *copy = arena_copy(access, sizeof *access);
            copy->domain = access->level && is_within(access->time, access->level->body)
                               ? access->level->domain
                               : access->domain;
            list_append(&unconditional, copy);
        }
        const Conflict conflict = test_pairs(group, &unconditional, question, true);
        if (conflict.verdict.dependence == INDEPENDENT)
            return conflict;
    }
    return test_pairs(group, &group->accesses, question, needs_proof);
}

Conflict test_group(const Group *group, Question question)
{
    return test_accesses(group, question, false);
}

Verdict prove_group(const Group *group, Question question)
{
    return test_accesses(group, question, true).verdict;
}

const Access *find_exposed_read(const List *accesses, const Level *level, const Condition **guard)
{
    List writes = {0};
    FOR_EACH (const Access, access, *accesses)
        if (access->is_write && is_within(access->time, level->whole))
            list_append(&writes, access);
    FOR_EACH (const Access, read, *accesses) {
        if (read->is_write || read->is_hoisted || !is_within(read->time, level->whole))
            continue;
        const Condition *covered = when_covered(read, &writes, level);
        if (covered == never() || (covered != always() && !guard))
            return read;
        if (guard)
            *guard = all_of(*guard, covered);
    }
    return NULL;
}
