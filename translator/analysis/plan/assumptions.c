/* Records what the analysis cannot prove, for a trial to test at run time. */
#include "analysis/plan/planner.h"
#include "ir/walk.h"
#include "support/arena.h"

bool has_independent_clause(const Plan *plan)
{
    return plan->directive && plan->directive->is_independent;
}

void assume(const Plan *plan, Group *group, AssumptionKind kind, Conflict conflict, const Level *level)
{
    if (!group->assumption) {
        const bool is_vouched = kind == ASSUME_APART
                                    ? has_independent_clause(plan)
                                    : find_clause(plan, CLAUSE_PRIVATE, group->object->name) != NULL;
        const Assumption assumption = {kind, conflict.write, conflict.other, .is_vouched = is_vouched};
        group->assumption = arena_copy(&assumption, sizeof assumption);
    }
    group->assumption->depth = level->depth;
}

/* The write to the place that the access names, or NULL. */
static const Access *write_beside(const Group *group, const Access *access, bool only_its_own)
{
    FOR_EACH (const Access, write, group->writes) {
        const Nodes nodes = write->cause ? nodes_of_expr(write->cause) : (Nodes){0};
        if (are_equal(write->offset, access->offset) &&
            (!only_its_own || list_contains(&nodes.expressions, access->node)))
            return write;
    }
    return NULL;
}

/* As in 'rank[!side][target[i]] += rank[side][i]'. */
bool try_atomic_beside_reads(const Plan *plan, const Syntax *syntax, Group *group, Conflict conflict)
{
    const Level *root = root_level(plan);
    Group updates = *group;
    updates.accesses = (List){0};
    FOR_EACH (const Access, access, group->accesses) {
        if (access->is_write && (!is_scattered(access, root) || access->size > (long)sizeof(long)))
            return false;
        if (write_beside(group, access, true))
            list_append(&updates.accesses, access);
        else if (write_beside(group, access, false))
            return false;
        else
            conflict.other = access;
    }
    if (!match_reduction(plan->nest, syntax, &updates))
        return false;
    *group = updates;
    group->use = USE_ATOMIC;
    assume(plan, group, ASSUME_APART, conflict, root);
    return true;
}
