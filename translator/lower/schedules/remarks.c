/* Says under -fgp-info what a schedule does. */
#include "lower/schedules/schedule.h"
#include "support/intern.h"

static const char *describe_lines(const Step *step)
{
    const Statement *first = ((const Part *)step->node->parts.items[0])->statement;
    if (first->purpose)
        return first->purpose;
    List lines = {0};
    FOR_EACH (const Part, part, step->node->parts)
        list_add_unique(&lines, intern(format("%d", part->statement->location.line)));
    return format("runs line%s %s", lines.count > 1 ? "s" : "", join(&lines, ", "));
}

static const char *describe_threads(const Step *step)
{
    List axes = {0};
    FOR_EACH (const ChainLoop, chain_loop, step->offload->plan->chain) {
        const Stmt *declaration = chain_loop->level->loop->children.items[0];
        list_append(&axes, format("'%s' on %c", declaration->variable->name, "xyz"[chain_loop->axis]));
    }
    return step->node->rank > 0 ? join(&axes, ", ") : "one thread";
}

void remark_on_schedule(const Schedule *schedule)
{
    static const char *const places[MAX_HOST_LOOPS + 1] = {
        "", ", in a loop on the host,", ", in two loops on the host,", ", in three loops on the host,"};
    const Location location = schedule->model->nest->code.original->location;
    const int count = schedule->steps.count;
    remark(location, "loop offloaded in a new order, as %d kernel%s%s", count, count > 1 ? "s" : "",
           schedule->fewest_threads > 0 ? ", where the device and its sizes allow" : "");
    FOR_EACH (const Step, step, schedule->steps) {
        remark(step->offload->plan->nest->code.original->location, "kernel %d%s %s: %s", step_index + 1,
               places[step->depth], describe_lines(step), describe_threads(step));
        remark_on_techniques(step->offload);
        if (step->depth > 0 && step->node->rank == 0 && step->offload->plan->nest->levels.count == 1)
            remark(step->offload->plan->nest->code.original->location,
                   "that is a launch for each element, since the next round needs this one's value");
    }
    List expanded = {0};
    FOR_EACH (const Temporary, temporary, schedule->temporaries) {
        const Object *object = temporary->buffer->object;
        if (temporary->buffer->kind == BUFFER_SCALAR && list_add_unique(&expanded, object))
            remark(location, "'%s' passes between kernels in a temporary array", object->name);
        if (temporary->buffer->kind == BUFFER_PARTS)
            remark(location, "'%s' is a reduction (+), in %d parts for each sum", object->name, SUM_LANES);
    }
    if (schedule->fewest_threads > 0)
        return;
    remark_on_sharing(schedule->whole->plan);
    remark_on_copies(schedule->whole);
}
