#include "analysis/loops.h"

#include "analysis/isolate.h"
#include "analysis/plan/plan.h"
#include "analysis/trace/trace.h"
#include "support/arena.h"

enum {
    WORTH_A_LAUNCH = 32 /* iterations */
};

/* Each thread of the team would run the whole loop. */
static void refuse_worksharing(Nest *nest)
{
    const OpenMP *openmp = nest->original->openmp;
    if (openmp && openmp->is_worksharing &&
        refuse(&nest->refusal, "the threads of an OpenMP team share it out"))
        add_note(&nest->refusal, nest->original->location,
                 "write '#pragma omp parallel for' on the loop, outside any parallel region, or remove one "
                 "of the two pragmas");
}

Marked analyse_loop(Stmt *loop, Function *function, const Directive *directive, const List *program,
                    const TranslateOptions *options)
{
    forget_symbols();
    Nest *nest = NEW(Nest);
    *nest = (Nest){.original = loop, .function = function, .wraps = options->wraps};
    Marked marked = {loop, function, directive, nest, {0}};
    refuse_worksharing(nest);
    isolate(nest, program);
    if (nest->refusal.reason || nest->missing.count > 0)
        return marked;
    trace(nest);
    if (!nest->refusal.reason)
        marked.plans = plan_nest(nest, directive);
    return marked;
}

static bool is_worth_a_launch(const Marked *marked)
{
    const Plan *plan = list_last(&marked->plans);
    long threads = 1;
    FOR_EACH (const Link, link, plan->chain) {
        const bool is_shared_out = link->axis >= 0 || plan->is_wavefront;
        if (is_shared_out && !is_constant(link->extent))
            return true;
        if (is_shared_out && threads < WORTH_A_LAUNCH)
            threads *= constant_term(link->extent);
    }
    return threads >= WORTH_A_LAUNCH;
}

static void search(const Marked *outer, Stmt *statement, const TranslateOptions *options, List *found)
{
    if (!statement)
        return;
    if (statement->kind == STMT_FOR) {
        const bool is_marked = statement->directive && statement->directive->kind == DIRECTIVE_OFFLOAD;
        const Marked inner = analyse_loop(statement, outer->function, is_marked ? statement->directive : NULL,
                                          &(List){0}, options);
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
