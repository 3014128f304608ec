/* Writes a residency plan into the user's functions and statements, with the call sites of offloaded loops.
   An escape clears gpcc_in_scope, which is set again only where the host is about to be left. */
#include "backend/host/scopes.h"

#include "backend/host/progress.h"
#include "ir/build.h"

enum {
    MAX_DEAD_ARRAYS = 64
};

static void write_actions(Scopes *scopes, const List *actions);

static void write_site(Scopes *scopes, const Site *site)
{
    write_call_site(scopes->glue, site->loop, site->directive, site->launch, site->is_open);
    map_put(&scopes->is_written, site, site);
}

static void enclose(Scopes *scopes, const Stmt *statement, const char *before)
{
    open_at(&scopes->glue->splice, statement->pragmas_begin, format("{ %s ", before));
}

static void end_enclosure(Scopes *scopes, const Stmt *statement)
{
    close_at(&scopes->glue->splice, statement->span.end, " }");
}

static void write_whole_loop(Scopes *scopes, const Action *action)
{
    const Touches *touches = action->access.touches;
    const TouchCall written = write_touches(scopes->glue, touches);
    if (touches && touches->scattered) {
        enclose(scopes, action->statement,
                format("int gpcc_is_short = 0; if (gpcc_resident) { %s gpcc_is_short = %s; }",
                       written.arguments, written.call));
        scopes->is_in_short_loop = true;
        write_actions(scopes, &action->inner);
        scopes->is_in_short_loop = false;
    } else if (touches) {
        enclose(scopes, action->statement, touch_text(scopes, written.arguments, written.call));
    }
    redirect_heap_calls(scopes, &action->access);
    if (touches)
        end_enclosure(scopes, action->statement);
}

static const char *dead_arrays_text(const Action *action)
{
    Text text = {0};
    FOR_EACH (const Variable, variable, action->dead)
        if (variable_index < MAX_DEAD_ARRAYS)
            text_print(&text, "gpcc_dead[gpcc_dead_count++] = (void *)%s; ", variable->name);
    return text_string(&text);
}

/* Braces make room for what goes before the statement's parts. */
static void write_statement(Scopes *scopes, const Action *action)
{
    const Stmt *statement = action->statement;
    const bool is_bare_block = statement->kind == STMT_BLOCK && !statement->has_braces &&
                               statement->span.end > 0 && statement->children.count > 0;
    if (is_loop(statement))
        enclose(scopes, statement, "");
    else if (is_bare_block || action->ends_program)
        open_at(&scopes->glue->splice, statement->span.begin, format("{ %s", dead_arrays_text(action)));
    const bool has_guards =
        open_guards(scopes->glue, scopes->plan->roles.exposure, action->function, statement);
    write_actions(scopes, &action->inner);
    if (has_guards)
        close_guards(scopes->glue, statement);
    if (is_loop(statement) || is_bare_block || action->ends_program)
        end_enclosure(scopes, statement);
}

static void write_function(Scopes *scopes, const Action *action)
{
    Glue *glue = scopes->glue;
    const Function *function = action->function;
    Text start = {0};
    if (action->ends_program)
        text_line(&glue->preamble,
                  "static void *gpcc_dead[%d];\nstatic long gpcc_dead_count;\n"
                  "static void gpcc_leave_main(const int *gpcc_outer)\n"
                  "{ gpcc_end(0, gpcc_dead, gpcc_dead_count); gpcc_dead_count = 0; }",
                  MAX_DEAD_ARRAYS);
    if (action->opens_scope)
        text_print(&start, " const int gpcc_outer __attribute__((cleanup(%s))) = gpcc_enter();",
                   action->ends_program ? "gpcc_leave_main" : "gpcc_leave");
    text_print(&start, " const int gpcc_scope = gpcc_in_scope;");
    FOR_EACH (const Variable, parameter, function->parameters)
        if (may_be_on_device(scopes->plan->roles.exposure, parameter))
            text_print(&start, "%s", guard_text(glue, parameter, 0));
    if (function->is_inline && !function->is_static)
        open_at(&glue->splice, function->span.begin, "__attribute__((__always_inline__)) ");
    /* The user's own block may start with '__label__', which must come first. */
    open_at(&glue->splice, function->body->span.begin, format("{%s ", text_string(&start)));
    write_actions(scopes, &action->inner);
    if (action->ends_program)
        open_at(&glue->splice, function->body->span.end - 1, dead_arrays_text(action));
    close_at(&glue->splice, function->body->span.end, " }");
}

static void write_progress(Scopes *scopes, const Action *action)
{
    report_progress(&scopes->glue->splice, action->statement);
}

static void write_start_of_region(Scopes *scopes, const Action *action)
{
    const Stmt *first = action->statement;
    open_at(&scopes->glue->splice, first->kind == STMT_DECLARE ? first->span.begin : first->pragmas_begin,
            format("%s %s ", RESUME_SCOPE, (const char *)map_get(&scopes->glue->region_before, first)));
}

static void write_offloaded_loop(Scopes *scopes, const Action *action)
{
    enclose(scopes, action->statement, RESUME_SCOPE);
    write_site(scopes, map_get(&scopes->site_at, action->statement));
    end_enclosure(scopes, action->statement);
}

static void write_guard(Scopes *scopes, const Action *action)
{
    guard_declaration(scopes->glue, action->function, action->statement, action->declaration);
}

static void write_actions(Scopes *scopes, const List *actions)
{
    static void (*const writers[])(Scopes *, const Action *) = {
        [ACTION_FUNCTION] = write_function,
        [ACTION_STATEMENT] = write_statement,
        [ACTION_WHOLE_LOOP] = write_whole_loop,
        [ACTION_PROGRESS] = write_progress,
        [ACTION_REGION] = write_start_of_region,
        [ACTION_OFFLOAD] = write_offloaded_loop,
        [ACTION_BEFORE] = write_before,
        [ACTION_GUARD] = write_guard,
        [ACTION_EXPRESSION] = write_expression,
        [ACTION_BULK_COPY] = write_bulk_copy,
        [ACTION_STOP] = write_stop,
        [ACTION_OBSERVATION] = write_observation,
    };
    FOR_EACH (const Action, action, *actions) {
        scopes->function = action->function;
        writers[action->kind](scopes, action);
    }
}

void write_scopes(Glue *glue, const List *sites, const ResidencyPlan *plan)
{
    Scopes scopes = {.glue = glue, .plan = plan};
    FOR_EACH (const Site, site, *sites)
        map_put(&scopes.site_at, site->loop, site);
    write_actions(&scopes, &plan->actions);
    list_instrumented_functions(&scopes);
    write_expectations(glue, plan);
    FOR_EACH (const Site, site, *sites)
        if (!map_get(&scopes.is_written, site))
            write_site(&scopes, site);
}
