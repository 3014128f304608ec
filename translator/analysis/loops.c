#include "analysis/loops.h"

#include "analysis/plan/plan.h"
#include "analysis/trace/trace.h"
#include "normalize/isolate.h"
#include "support/arena.h"
#include "support/effort.h"

enum {
    WORTH_A_LAUNCH = 32 /* iterations */
};

static void refuse_foreign_pragmas(Nest *nest)
{
    const OpenMP *openmp = nest->code.original->openmp;
    if (openmp && openmp->obstacle)
        refuse(&nest->refusal, "%s", openmp->obstacle);
}

/* A plan must leave no trace in a variable that is private to OpenMP. */
static void refuse_lasting_writes(Marked *marked)
{
    FOR_EACH (const Plan, plan, marked->plans)
        FOR_EACH (const Group, group, plan->groups) {
            const bool is_own = (group->use == USE_PRIVATE || group->use == USE_SCRATCH) && !group->is_live;
            if (group->object->kind == OBJECT_VARIABLE && group->writes.count > 0 && !is_own &&
                discards(marked->loop, group->object->variable)) {
                refuse(&marked->nest->refusal, "its iterations pass values on through '%s', which is private",
                       group->name);
                marked->plans = (List){0};
                marked->is_traced = false;
                return;
            }
        }
}

static Marked analyse_as(Stmt *loop, Function *function, const Directive *directive,
                         const TranslateOptions *options)
{
    Nest *nest = NEW(Nest);
    *nest = (Nest){.code.original = loop, .code.function = function, .rules.wraps = options->wraps};
    Marked marked = {.loop = loop, .function = function, .directive = directive, .nest = nest};
    if (runs_out_of_effort(nest))
        return marked;
    refuse_foreign_pragmas(nest);
    isolate(nest, &options->linkage.program);
    if (nest->refusal.reason || nest->code.missing.count > 0)
        return marked;
    trace(nest);
    marked.is_traced = !nest->refusal.reason;
    if (marked.is_traced)
        marked.plans = plan_nest(nest, directive);
    refuse_lasting_writes(&marked);
    if (runs_out_of_effort(nest))
        marked.plans = (List){0};
    marked.is_traced &= effort_left() == EFFORT_FULL;
    return marked;
}

/* The clauses of a foreign mark were not written for us, so they are believed only where inference fails. */
Marked analyse_loop(Stmt *loop, Function *function, const Directive *directive,
                    const TranslateOptions *options)
{
    if (directive && directive->is_foreign) {
        Directive *bare = arena_copy(directive, sizeof *directive);
        bare->clauses = (List){0};
        FOR_EACH (const Clause, clause, directive->clauses)
            if (!clause->from_openmp)
                list_append(&bare->clauses, clause);
        const Marked marked = analyse_as(loop, function, bare, options);
        if (marked.plans.count > 0 || marked.nest->code.missing.count > 0 ||
            bare->clauses.count == directive->clauses.count)
            return marked;
    }
    return analyse_as(loop, function, directive, options);
}

static bool is_worth_a_launch(const Marked *marked)
{
    const Plan *plan = list_last(&marked->plans);
    long threads = 1;
    FOR_EACH (const ChainLoop, chain_loop, plan->chain) {
        const bool is_shared_out = chain_loop->axis >= 0 || plan->is_wavefront;
        if (is_shared_out && !is_constant(chain_loop->extent))
            return true;
        if (is_shared_out && threads < WORTH_A_LAUNCH)
            threads *= constant_term(chain_loop->extent);
    }
    return threads >= WORTH_A_LAUNCH;
}

static void search(const Marked *outer, Stmt *statement, const TranslateOptions *options, List *found)
{
    if (!statement)
        return;
    if (statement->kind == STMT_FOR) {
        const bool is_marked = statement->directive && statement->directive->kind == DIRECTIVE_OFFLOAD;
        const Marked inner =
            analyse_loop(statement, outer->function, is_marked ? statement->directive : NULL, options);
        if (inner.plans.count > 0 && (is_marked || is_worth_a_launch(&inner))) {
            list_append(found, arena_copy(&inner, sizeof inner));
            return;
        }
    }
    FOR_EACH (Stmt, child, statement->children)
        search(outer, child, options, found);
    search(outer, statement->body, options, found);
    search(outer, statement->otherwise, options, found);
}

List find_parallel_loops_inside(const Marked *outer, const TranslateOptions *options)
{
    List found = {0};
    search(outer, outer->loop->body, options, &found);
    return found;
}
