/* A residency plan as text, for --emit-ir. */
#include "analysis/dump.h"
#include "residency/plan.h"

static void dump_touches(Text *text, const Touches *touches)
{
    if (touches->uses_outside)
        text_line(text, "shares");
    if (touches->nest->effects.reads_clock)
        text_line(text, "waits");
    FOR_EACH (const Array, array, touches->memory.arrays)
        FOR_EACH (const Box, box, array->boxes)
            text_line(text, "%s", describe_box(box, array->object));
    if (touches->scattered)
        text_line(text, "or, if %s is few:", describe_polynomial(touches->scattered->count));
}

static const char *but_for(const List *spared)
{
    return spared->count > 0 ? format(" but for %s", list_of(spared, "", "")) : "";
}

static void dump_details(Text *text, const Action *action)
{
    const HostAccess *access = &action->access;
    if (action->escape.reason)
        text_line(text, "escapes%s, since %s", but_for(&action->escape.spared), action->escape.reason);
    if (access->touches)
        dump_touches(text, access->touches);
    FOR_EACH (const Expr, call, access->calls.calls)
        text_line(text, "resumes for %s%s", function_called_by(call)->name,
                  access->is_repeated ? ", and reports again" : "");
    if (access->calls.shields)
        text_line(text, "shields %s", list_of(&access->calls.spared, "", ""));
    FOR_EACH (const Expr, call, access->heap_calls)
        text_line(text, "redirects %s", call->function->name);
    if (action->dead.count > 0)
        text_line(text, "drops %s", list_of(&action->dead, "", ""));
}

static const char *heading_of(const Action *action)
{
    static const char *const names[] = {
        [ACTION_STATEMENT] = "return",
        [ACTION_WHOLE_LOOP] = "host loop",
        [ACTION_PROGRESS] = "time loop",
        [ACTION_REGION] = "region",
        [ACTION_OFFLOAD] = "offloaded loop",
        [ACTION_BEFORE] = "statement",
        [ACTION_EXPRESSION] = "expression",
        [ACTION_BULK_COPY] = "bulk copy",
        [ACTION_STOP] = "stop",
        [ACTION_OBSERVATION] = "if observed",
    };
    if (action->kind == ACTION_FUNCTION)
        return format("function %s%s", action->function->name, action->opens_scope ? " opens a scope" : "");
    if (action->kind == ACTION_GUARD)
        return format("guard %s", action->declaration->variable->name);
    const Expr *expr = action->call ? action->call : action->expr;
    return format("line %d: %s", (expr ? expr->location : action->statement->location).line,
                  names[action->kind]);
}

static void dump_actions(Text *text, const List *actions)
{
    FOR_EACH (const Action, action, *actions) {
        const bool is_shown = action->kind != ACTION_STATEMENT || action->ends_program;
        if (is_shown)
            text_line(text, "%s", heading_of(action));
        text->indent += is_shown;
        dump_details(text, action);
        dump_actions(text, &action->inner);
        text->indent -= is_shown;
    }
}

const char *dump_residency_plan(const ResidencyPlan *plan)
{
    Text text = {0};
    dump_actions(&text, &plan->actions);
    return text_string(&text);
}
